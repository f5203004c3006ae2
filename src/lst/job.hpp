#pragma once

#include <functional>
#include <numeric>
#include <vector>

#include "driftline/lst/track_finder.hpp"
#include "lst/setup.hpp"

namespace driftline::lst {

/// Where each key's stretch starts in a list that is sorted by that key.
class Starts {
 public:
  /// An item stands for `weight_of(item)` entries of the list.
  template <class Items, class Key, class Weight>
  void count(std::size_t keys, const Items& items, Key key_of, Weight weight_of) {
    starts_.assign(keys + 1, 0);
    for (const auto& item : items) starts_[std::invoke(key_of, item) + 1] += std::invoke(weight_of, item);
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }
  template <class Items, class Key>
  void count(std::size_t keys, const Items& items, Key key_of) {
    count(keys, items, key_of, [](const auto&) { return 1; });
  }
  [[nodiscard]] Range operator[](std::size_t key) const { return ranges()[key]; }
  [[nodiscard]] Ranges ranges() const { return {starts_}; }

 private:
  std::vector<std::uint32_t> starts_;
};

/// Hits of one sensor that follow each other in the input.
struct HitRun {
  std::int32_t slot;
  std::int32_t first;
  std::int32_t count;
};

/// One event's objects and indices. It is reused from event to event.
struct Workspace {
  Objects objects;
  Pruned pruned;
  std::vector<HitRun> hit_runs;
  LocalHits hits;
  Starts hits_in_slot;
  std::vector<Measurement<float>> measurements;  ///< One for each mini-doublet.
  std::vector<Preselection<float>> sketches;
  std::vector<float> crowding;  ///< For each mini-doublet, log2 of the number in its module.
  Starts mini_doublets_in_module;
  Starts segments_from;
  Starts triplets_from;
  std::vector<SeedState<float>> seed_states;
  std::vector<SeedHits> seed_hits;
  std::vector<std::uint64_t> seed_keys;
  std::size_t seed_hit_count = 0;
  std::vector<std::int32_t> best_seeds;       ///< Those that are not duplicates, the best first.
  DirectionIndex seed_directions{{}, false};  ///< Of those.
  float largest_seed_impact = 0;
};

/// One event on its way through the stages, which are declared in their order.
struct EventWork {
  const Setup& setup;
  const Executor& executor;
  const EventView& event;
  Workspace& work;

  /// What it refers to must not grow while it is in use.
  [[nodiscard]] EventColumns scene() const {
    const Objects& objects = work.objects;
    return {
        setup.settings,
        setup.cuts,
        setup.displaced_cuts,
        setup.frames,
        setup.layers,
        setup.module_layers,
        event.x,
        event.y,
        event.z,
        work.hits.across,
        work.hits.along,
        work.hits.index,
        work.hits_in_slot.ranges(),
        objects.mini_doublets,
        work.mini_doublets_in_module.ranges(),
        work.measurements,
        work.crowding,
        work.seed_states,
        work.seed_hits,
        {objects.seeded_quintuplets, objects.seeded_triplets, objects.quintuplets, objects.triplets, objects.seeds}};
  }
};

void group_hits(const EventWork& job);
void prepare_seeds(const EventWork& job);
void build_mini_doublets(const EventWork& job);
void build_segments(const EventWork& job);
void build_triplets(const EventWork& job);
void build_quintuplets(const EventWork& job);
void build_seeded_quintuplets(const EventWork& job);
void build_seeded_triplets(const EventWork& job);
void build_tracks(const EventWork& job);
/// These two give the candidates in any order.
std::vector<Candidate> clean_by_quality(const EventWork& job);
std::vector<Candidate> clean_as_cms_2025(const EventWork& job);

}  // namespace driftline::lst
