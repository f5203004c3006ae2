#pragma once

#include <vector>

#include "lst/job.hpp"

namespace driftline::lst {

/// The hits and seeds that the objects accepted so far hold.
class Claims {
 public:
  explicit Claims(const Job& job)
      : work_(job.work),
        settings_(job.setup.settings),
        outer_hits_(job.event.sensor.size() + 1),
        seed_hits_(work_.seed_hit_count),
        seeds_(work_.objects.seeds.size()) {}

  /// `crossings` is a range of them, which may be empty.
  template <class Crossings>
  [[nodiscard]] bool rule_out(std::int32_t seed, const Crossings& crossings) const {
    if (seed >= 0 && seeds_[seed] != 0) return true;
    int hits = 0;
    int claimed = 0;
    for (const Crossing& crossing : crossings) {
      for (const std::int32_t hit : crossing.hits) {
        hits += hit >= 0 ? 1 : 0;
        claimed += hit >= 0 ? outer_hits_[hit + 1] : 0;
      }
    }
    if (hits > 0) return to_float(claimed) > settings_.max_shared_fraction * to_float(hits);
    for (const std::int32_t hit : hits_of_seed(seed)) claimed += seed_hits_[hit];
    return settings_.clean_seeds && claimed > settings_.max_shared_pixel_hits;
  }

  template <class Crossings>
  void add(std::int32_t seed, const Crossings& crossings) {
    for (const Crossing& crossing : crossings) {
      for (const std::int32_t hit : crossing.hits) outer_hits_[hit + 1] = 1;
    }
    if (seed < 0) return;
    seeds_[seed] = 1;
    for (const std::int32_t hit : hits_of_seed(seed)) seed_hits_[hit] = 1;
  }

 private:
  [[nodiscard]] std::span<const std::int32_t> hits_of_seed(std::int32_t seed) const {
    return std::span(work_.seed_hits[seed].numbers).first(work_.seed_hits[seed].count);
  }

  const Workspace& work_;
  const Settings& settings_;
  std::vector<std::uint8_t> outer_hits_;  ///< From -1, the missing hit.
  std::vector<std::uint8_t> seed_hits_;
  std::vector<std::uint8_t> seeds_;
};

}  // namespace driftline::lst
