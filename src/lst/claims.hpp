#pragma once

#include <vector>

#include "lst/job.hpp"
#include "lst/rules/tracks.hpp"

namespace driftline::lst {

/// The hits and seeds that the objects accepted so far hold.
class Claims {
 public:
  explicit Claims(const EventWork& job)
      : scene_(job.scene()), claimed_(claim_on_seed_hit(scene_, static_cast<int>(job.work.seed_hit_count))) {}

  template <class Crossings>
  [[nodiscard]] bool rule_out(std::int32_t seed, const Crossings& crossings) const {
    return is_ruled_out(scene_, seed, crossings, [&](int claim) { return claimed_[claim] != 0; });
  }

  template <class Crossings>
  void add(std::int32_t seed, const Crossings& crossings) {
    for_each_claim(scene_, seed, crossings, [&](int claim) { claimed_[claim] = 1; });
  }

 private:
  EventColumns scene_;
  std::vector<std::uint8_t> claimed_;
};

}  // namespace driftline::lst
