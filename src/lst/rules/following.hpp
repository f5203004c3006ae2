#pragma once

#include <utility>

#include "lst/rules/layer_search.hpp"
#include "lst/rules/tracks.hpp"

namespace driftline::lst {

struct HitOnTrack : Crossing {
  float path;
};

/// Few tracks cross more modules.
inline constexpr int usual_passages = 16;

/// A Track that borrows its crossings.
struct GrownTrack {
  ChainKind built_as;
  std::int32_t index;
  std::int32_t seed;
  int passages;  ///< If there was no room for so many, it must be grown again.
  std::span<const HitOnTrack> crossings;
  int hit_count;
  std::array<int, 3> holes;
  Fit<float> fit;
  float score;
  bool passed;

  [[nodiscard]] DRIFTLINE_RULE bool is_worth_fitting() const {
    return built_as != ChainKind::seed || is_long_enough(hit_count, seed);
  }
};

inline Track track_of(const GrownTrack& grown, std::span<const HitOnTrack> crossings) {
  return {grown.built_as, grown.index, grown.seed,  {crossings.begin(), crossings.end()}, grown.hit_count, grown.holes,
          grown.fit,      grown.score, grown.passed};
}

/// Follows a chain's helix through every layer and takes up the hits on its way: in layers that the chain lacks, and in
/// the modules that overlap its own. It assumes nothing of where the track began.
class TrackFollower {
 public:
  DRIFTLINE_RULE explicit TrackFollower(const EventColumns& scene) : scene_(scene) {}

  /// The track is not yet fitted.
  DRIFTLINE_RULE GrownTrack grow(ChainKind kind, std::int32_t index, std::span<HitOnTrack> room) {
    const Chain& chain = scene_.chain(kind, index);
    float holes[2 * max_layer];
    trace_ = {.room = room, .holes = holes};
    chain.seed >= 0 ? start_at_seed(chain) : start_at_first_site(chain);
    for (bool inwards = chain.seed < 0;; inwards = false) {
      const Filter at_start = filter_;
      follow(chain, inwards);
      if (!inwards) break;
      filter_ = at_start;
      filter_.inflate(4);  // It is about to meet the same hits again.
    }
    GrownTrack track{
        .built_as = kind, .index = index, .seed = chain.seed, .passages = trace_.passages, .hit_count = trace_.hits};
    if (trace_.passages == 0 || std::cmp_greater(trace_.passages, room.size())) return track;
    track.crossings = room.first(trace_.passages);
    for (int hole = 0; hole < trace_.hole_count; ++hole)
      ++track.holes[(holes[hole] > track.crossings.front().path ? 1 : 0) +
                    (holes[hole] > track.crossings.back().path ? 1 : 0)];
    return track;
  }

  DRIFTLINE_RULE void prefetch_start_of(const Chain& chain) const {
    if (chain.seed >= 0) prefetch(&scene_.seed_states[chain.seed]);
    for (int index = 0; index < chain.length; ++index) {
      prefetch(&scene_.mini_doublets[chain.mini_doublets[index]]);
      prefetch(&scene_.measurements[chain.mini_doublets[index]]);
      prefetch(&scene_.measurements[chain.mini_doublets[index]].slope_variance);
    }
  }

 private:
  using Filter = TrackState<float>;

  static constexpr int most_holes_in_a_row = 2;
  static constexpr int most_stops = max_layer + max_chain_length;

  /// A layer on the helix.
  struct LayerCrossing {
    float path;
    std::int32_t layer;
    std::int32_t mini_doublet;  ///< The chain's, or -1.
  };

  struct Trace {
    std::span<HitOnTrack> room;
    float* holes;  ///< By path. A layer gives at most one in each direction.
    int passages;
    int hits;
    int hole_count;
  };

  DRIFTLINE_RULE void start_at_seed(const Chain& chain) {
    SeedState<float> seed = scene_.seed_states[chain.seed];
    if (chain.length > 0) {
      // The whole chain knows the curvature far better.
      seed.curvature = chain.fit.curvature;
      seed.curvature_variance = 4 * chain.fit.curvature_variance;
    }
    filter_ = track_state_of(seed, scene_.cuts);
    scattering_ = scattering_of(filter_, scene_.cuts);
    filter_.scatter(scattering_.kink * 2 * scene_.cuts.pixel_material);
  }

  DRIFTLINE_RULE void start_at_first_site(const Chain& chain) {
    const auto position = [&](int index) { return scene_.measurements[chain.mini_doublets[index]].position; };
    filter_ = first_guess(position(0), position(chain.length / 2), position(chain.length - 1));
    scattering_ = scattering_of(filter_, scene_.cuts);
    for (int index = chain.length - 1; index >= 0; --index) visit_own(chain.mini_doublets[index]);
  }

  DRIFTLINE_RULE int plan_stops(const Chain& chain, LayerCrossing* stops) const {
    int count = 0;
    std::uint64_t own_layers = 0;
    for (int index = 0; index < chain.length; ++index) {
      const std::int32_t doublet = chain.mini_doublets[index];
      const int layer = scene_.module_layers[scene_.mini_doublets[doublet].module];
      insert_by_path(stops, count++, most_stops,
                     {filter_.path_past(scene_.measurements[doublet].position), layer, doublet}, &LayerCrossing::layer);
      own_layers |= std::uint64_t{1} << layer;
    }
    for (int layer = 0; std::cmp_less(layer, scene_.layers.size()); ++layer) {
      if ((own_layers >> layer & 1) != 0) continue;
      if (const Intersection meeting = intersection_with(scene_.layers[layer], filter_); meeting.happens)
        insert_by_path(stops, count++, most_stops, {meeting.path, layer, -1}, &LayerCrossing::layer);
    }
    return count;
  }

  DRIFTLINE_RULE void follow(const Chain& chain, bool inwards) {
    LayerCrossing stops[most_stops];
    const int count = plan_stops(chain, stops);
    travelled_ = 0;
    holes_in_a_row_ = 0;
    bool going = true;
    for (int number = 0; number < count; ++number) {
      const LayerCrossing stop = stops[inwards ? count - 1 - number : number];
      const bool is_own = stop.mini_doublet >= 0;
      if (is_own ? inwards : !going || (stop.path > 0) == inwards) continue;
      const Layer& layer = scene_.layers[stop.layer];
      if (is_own) {
        visit_own(stop.mini_doublet);
        note(scene_.mini_doublets[stop.mini_doublet]);
      } else {
        const Intersection meeting = intersection_with(layer, filter_);
        if (!meeting.happens) continue;
        travel(meeting.path);
      }
      const bool heads_out = search_layer(layer, is_own ? scene_.mini_doublets[stop.mini_doublet].module : -1);
      going = is_own || (heads_out && holes_in_a_row_ < most_holes_in_a_row);
    }
  }

  /// From somewhere within the layer. False if the track is not fit to be followed.
  DRIFTLINE_RULE bool search_layer(const Layer& layer, std::int32_t own_module) {
    const LayerSearch search(layer, filter_, own_module);
    if (!search.is_possible()) return false;
    bool expected = false;
    bool seen = own_module >= 0;
    search.for_each_module(scene_, [&](std::int32_t module, const Vector3<float>& entry) {
      const Vector3<float>& normal = scene_.frames[module].normal;
      travel(filter_.path_to_plane(entry, normal));
      const HitMatch finding = HitSearch(scene_, module, filter_).run();
      expected = expected || finding.expected;
      if (finding.crossing.hits[0] < 0 && finding.crossing.hits[1] < 0) return;
      seen = true;
      note(finding.crossing);
      take(scene_.measurement_of(finding.crossing), normal);
    });
    if (seen) {
      holes_in_a_row_ = 0;
    } else if (expected) {
      trace_.holes[trace_.hole_count++] = travelled_;
      ++holes_in_a_row_;
      filter_.scatter(scattering_.kink * scene_.cuts.layer_material);
    }
    return true;
  }

  DRIFTLINE_RULE void note(const Crossing& crossing) {
    insert_by_path<HitOnTrack>(trace_.room.data(), trace_.passages++, static_cast<int>(trace_.room.size()),
                               {crossing, travelled_}, &HitOnTrack::module);
    trace_.hits += crossing.hits[0] >= 0 && crossing.hits[1] >= 0 ? 2 : 1;
  }

  DRIFTLINE_RULE void visit_own(std::int32_t mini_doublet) {
    const Measurement<float>& measurement = scene_.measurements[mini_doublet];
    const Vector3<float> normal = cross(measurement.across, measurement.along);
    travel(filter_.path_to_plane(measurement.position, normal));
    take(measurement, normal);
  }

  DRIFTLINE_RULE void travel(float path) {
    cross_gap(filter_, path, scattering_, scene_.cuts);
    travelled_ += path;
  }

  DRIFTLINE_RULE void take(const Measurement<float>& measurement, const Vector3<float>& normal) {
    Fit<float> unused{};
    update_with(filter_, measurement, normal, unused);
    filter_.apply_correction();
    cross_module(filter_, normal, scattering_, scene_.cuts);
  }

  const EventColumns& scene_;
  Filter filter_{};
  Scattering<float> scattering_{};
  float travelled_ = 0;
  int holes_in_a_row_ = 0;
  Trace trace_{};
};

}  // namespace driftline::lst
