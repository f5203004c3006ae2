#pragma once

#include <span>
#include <unordered_map>

#include "driftline/truth/silicon/score.hpp"

namespace driftline::truth {

/// The particle that made more than half of a track's hits.
struct Majority {
  std::uint64_t particle = 0;  ///< 0 if there is none.
  double weight = 0;           ///< Of the hits that the two share.
  bool matched = false;        ///< Those are also more than half of the particle's.
  bool perfect = false;        ///< The two have just the same hits.
};

/// An event's truth, by particle.
class Ownership {
 public:
  /// Borrows the truth.
  explicit Ownership(const SiliconTruth& truth);

  [[nodiscard]] std::size_t hits_of(std::uint64_t particle) const;
  [[nodiscard]] Majority majority_of(std::span<const std::uint32_t> hits) const;
  /// The weight of the hits that matching tracks and particles share.
  [[nodiscard]] double matched_weight(std::span<const ScoredTrack> tracks) const;

 private:
  const SiliconTruth& truth_;
  std::unordered_map<std::uint64_t, std::size_t> hit_counts_;
};

}  // namespace driftline::truth
