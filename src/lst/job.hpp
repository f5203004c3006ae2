#pragma once

#include <numeric>
#include <vector>

#include "driftline/lst/event.hpp"
#include "lst/setup.hpp"

namespace driftline::lst {

/// Where each key's stretch starts in a list that is sorted by that key.
class Starts {
 public:
  template <class Items, class Key>
  void count(std::size_t keys, const Items& items, Key key_of) {
    starts_.assign(keys + 1, 0);
    for (const auto& item : items) ++starts_[key_of(item) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }
  [[nodiscard]] Range operator[](std::size_t key) const { return {starts_[key], starts_[key + 1]}; }

 private:
  std::vector<std::int32_t> starts_;
};

/// What cleaning needs of a pLS beside its chain.
struct SeedFacts {
  Direction direction;  ///< Of its momentum at its last hit.
  int hit_count;
  std::array<std::int32_t, 4> hits;  ///< Distinct, and numbered from 0 over the hits of all the event's seeds.
};

/// One event's objects and indices. It is reused from event to event.
struct Workspace {
  Objects objects;
  std::vector<std::int32_t> hit_slots;
  std::vector<LocalHit> hits;
  Starts hits_in_slot;
  std::vector<Site<float>> sites;
  std::vector<float> crowding;  ///< For each mini-doublet, log2 of the number in its module.
  Starts mini_doublets_in_module;
  Starts segments_from;
  Starts triplets_from;
  std::vector<SeedState<float>> seed_states;
  std::vector<SeedFacts> seed_facts;
  std::size_t seed_hit_count = 0;
};

/// One event on its way through the stages, which are declared in their order.
struct Job {
  const Setup& setup;
  const Executor& executor;
  const EventView& event;
  Workspace& work;
};

void sort_hits(const Job& job);
void prepare_seeds(const Job& job);
void build_mini_doublets(const Job& job);
void build_segments(const Job& job);
void build_triplets(const Job& job);
void build_quintuplets(const Job& job);
void build_seeded_quintuplets(const Job& job);
void build_seeded_triplets(const Job& job);

/// For each of candidate_types, the indices that become candidates, in rising order.
using Selection = std::array<std::vector<std::int32_t>, candidate_types.size()>;
Selection clean_by_quality(const Job& job);
Selection clean_as_cms_2025(const Job& job);

Candidate record_of(const Job& job, CandidateType type, std::int32_t index);

}  // namespace driftline::lst
