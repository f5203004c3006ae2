#pragma once

// The search for seeds around some middle hits. Pairs and triplets wait in short queues until they fill the lanes.

#include "silicon/rules/seed_features.hpp"

namespace driftline::silicon {

template <class L, class Hits, class Classifier>
class Seeder {
 public:
  static constexpr int most_seeds_per_hit = 2;

  DRIFTLINE_RULE Seeder(const EventColumns& event, const Pass& pass, const Hits& free, const Classifier& classifier)
      : event_(event), pass_(pass), free_(free), classifier_(classifier) {}

  /// Adds each middle hit's best seeds, the best first.
  template <class Sink>
  DRIFTLINE_RULE void run(Range<FreeId> middles, Sink& sink) {
    for (int first = middles.first.value; first < middles.stop.value; first += block) {
      const int count = minimum(block, middles.stop.value - first);
      for (int slot = 0; slot < count; ++slot) best_[slot].count = 0;
      for (int slot = 0; slot < count; ++slot) queue_middle(slot, free_.ids[FreeId{first + slot}]);
      drain();
      for (int slot = 0; slot < count; ++slot) {
        for (int rank = 0; rank < best_[slot].count; ++rank) sink.add(best_[slot].seeds[rank]);
      }
    }
  }

 private:
  using F = L::F;
  using Set = L::Set;

  static constexpr int block = L::count == 1 ? 1 : 16 * L::count;
  static constexpr int most_inner_hits = 512;
  static constexpr int most_outer_hits = 32;

  /// With the hits that it has so far, and the middle one in place of the others.
  struct Stub {
    int slot;
    const Link* link;
    HitId hits[3];
  };

  using Batch = L::template Each<Stub>;

  struct Queue {
    int count = 0;
    Stub stubs[L::count];

    /// Gives up all that it has. Spare lanes repeat the last.
    DRIFTLINE_RULE Set pop(Batch& batch) {
      for (int lane = 0; lane < L::count; ++lane) batch[lane] = stubs[minimum(lane, count - 1)];
      const Set lanes = Set::first(count);
      count = 0;
      return lanes;
    }
  };

  struct Best {
    int count;
    Seed seeds[most_seeds_per_hit];
  };

  DRIFTLINE_RULE void queue_middle(int slot, HitId hit) {
    const Coordinates& own = event_.coordinates[hit];
    for (const Link& link : pass_.links[own.layer]) {
      if (!link.places.holds(own.place, 0)) continue;
      middles_.stubs[middles_.count++] = {slot, &link, {hit, hit, hit}};
      if (middles_.count == L::count) find_pairs();
    }
  }

  DRIFTLINE_RULE void drain() {
    if (middles_.count > 0) find_pairs();
    if (pairs_.count > 0) find_triplets();
    if (triplets_.count > 0) grade();
  }

  [[nodiscard]] DRIFTLINE_RULE Cluster<F> clusters_of(const Batch& batch, int which) const {
    EachHit<L> hits;
    for (int lane = 0; lane < L::count; ++lane) hits[lane] = batch[lane].hits[which];
    return gather_clusters<L>(event_, hits.data());
  }
  [[nodiscard]] DRIFTLINE_RULE Sheet<F> sheets_of(const Batch& batch, LayerId Link::* which) const {
    typename L::template Each<LayerId> layers;
    for (int lane = 0; lane < L::count; ++lane) layers[lane] = batch[lane].link->*which;
    return gather_sheets<L>(event_, layers.data());
  }
  [[nodiscard]] DRIFTLINE_RULE F densities_of(const Batch& batch, int which) const {
    typename L::template Each<float> densities;
    for (int lane = 0; lane < L::count; ++lane) {
      const Coordinates& own = event_.coordinates[batch[lane].hits[which]];
      densities[lane] = event_.log_density(own.layer, own.place);
    }
    return L::load(densities.data());
  }

  DRIFTLINE_RULE void find_pairs() {
    Batch batch;
    const Set lanes = middles_.pop(batch);
    const Hit<F> middle = clusters_of(batch, 1).hit;
    const Window<F> window = inner_window(pass_, event_.environment, sheets_of(batch, &Link::inner), middle.position,
                                          middle.variance_u + middle.variance_v);
    const auto windows = L::template unpack<Window>(window);
    for (const int lane : lanes& L::set_of(is_sound(window))) {
      Stub stub = batch[lane];
      inner_hits_.template search<L>(event_, free_, stub.link->inner, windows[lane]);
      for (const HitId inner : inner_hits_) {
        stub.hits[0] = inner;
        pairs_.stubs[pairs_.count++] = stub;
        if (pairs_.count == L::count) find_triplets();
      }
    }
  }

  DRIFTLINE_RULE void find_triplets() {
    Batch batch;
    const Set lanes = pairs_.pop(batch);
    const Sheet<F> outer_sheet = sheets_of(batch, &Link::outer);
    const OuterSearch<F> search = outer_search(pass_, event_.environment, clusters_of(batch, 0), clusters_of(batch, 1),
                                               sheets_of(batch, &Link::middle), outer_sheet);
    const Set aimed = lanes & L::set_of(search.exists);
    if (!aimed) return;
    constexpr float most_log_crowd =
        0.5F;  // Tuned: of the strangers that a window may be expected to hold, as a logarithm.
    typename L::template Each<float> densities{};
    for (const int lane : aimed)
      densities[lane] = event_.log_density(batch[lane].link->outer, L::lane_of(search.window.place, lane));
    const F log_crowd = log_crowd_in(search.window, outer_sheet.shape, L::load(densities.data()));
    const auto windows = L::template unpack<Window>(search.window);
    for (const int lane : aimed& L::set_of(log_crowd < most_log_crowd)) {
      Stub stub = batch[lane];
      WindowHits<most_outer_hits> found;
      found.template search<L>(event_, free_, stub.link->outer, windows[lane]);
      for (const HitId outer : found) {
        stub.hits[2] = outer;
        triplets_.stubs[triplets_.count++] = stub;
        if (triplets_.count == L::count) grade();
      }
    }
  }

  DRIFTLINE_RULE void grade() {
    Batch batch;
    Set lanes = triplets_.pop(batch);
    const Cluster<F> hits[3] = {clusters_of(batch, 0), clusters_of(batch, 1), clusters_of(batch, 2)};
    const SeedFeatures<F> features = features_of_seed(pass_, event_.environment, hits, sheets_of(batch, &Link::middle),
                                                      densities_of(batch, 0), densities_of(batch, 2));
    lanes = lanes & L::set_of(features.is_plausible);
    if (!lanes) return;
    const F score = classifier_.template score<L>(Role::seed, features.values, lanes, [&](int lane) {
      return HitList{3, {batch[lane].hits[0], batch[lane].hits[1], batch[lane].hits[2]}};
    });
    for (const int lane : lanes& L::set_of(score > pass_.min_seed_score)) {
      const Stub& stub = batch[lane];
      keep(best_[stub.slot],
           {{stub.hits[0], stub.hits[1], stub.hits[2]}, stub.link->layers_before, L::lane_of(score, lane)});
    }
  }

  /// Of equally good ones the earlier stays ahead.
  DRIFTLINE_RULE void keep(Best& best, const Seed& seed) const {
    int rank = best.count;
    best.count = minimum(best.count + 1, pass_.seeds_per_hit);
    for (; rank > 0 && best.seeds[rank - 1].score < seed.score; --rank) {
      if (rank < best.count) best.seeds[rank] = best.seeds[rank - 1];
    }
    if (rank < best.count) best.seeds[rank] = seed;
  }

  const EventColumns& event_;
  const Pass& pass_;
  const Hits& free_;
  const Classifier& classifier_;
  Queue middles_;
  Queue pairs_;
  Queue triplets_;
  WindowHits<most_inner_hits> inner_hits_;
  Best best_[block];
};

}  // namespace driftline::silicon
