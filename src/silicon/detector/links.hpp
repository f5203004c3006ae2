#pragma once

#include <span>
#include <vector>

#include "silicon/rules/rows.hpp"

namespace driftline::silicon {

/// The layers that tracks from the beam line cross in turn, found by sending helices through them.
class LinkSurvey {
 public:
  LinkSurvey(std::span<const Sheet<float>> sheets, float max_z0, float max_curvature);

  /// By middle layer: those whose inner layer is the track's n-th, from 0, for any bit n of `starts`. With `skipping`,
  /// also those that pass over one layer.
  [[nodiscard]] std::vector<Link> links(std::uint32_t starts, bool skipping) const;

 private:
  std::vector<Link> direct_;  ///< One for each number of layers before.
  std::vector<Link> skipping_;
};

}  // namespace driftline::silicon
