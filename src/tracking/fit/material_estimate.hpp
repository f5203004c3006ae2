#pragma once

// Each amount of material is a variance component of the filter's innovations, whose likelihood gives
// -2 ln L = sum of (chi2 + ln variance). More material lowers the first sum and raises the second, and at the maximum
// the two slopes cancel. Scaling each amount by their ratio goes there (Harville, J. Am. Stat. Assoc. 72 (1977) 320).
// docs/lst-derivations.md#estimating-the-material

#include <span>
#include <vector>

#include "core/executor.hpp"
#include "tracking/fit/track_fit.hpp"

namespace driftline::tracking {

struct SampleTrack {
  struct Point {
    Measurement<float> measured;
    Field<float> field;
    int thickness_region;  ///< Either may be -1, for no material.
    int gap_region;
  };

  std::vector<Point> points;  ///< From the inside out.
  int seed_hits;              ///< As in TrackShape.
  int middle;
};

/// From the first guess `regions`, to which each holds as if a few tracks had shown it.
std::vector<RegionMaterial> estimate_material(std::span<const SampleTrack> tracks,
                                              const std::vector<RegionMaterial>& regions, const FitModel& model,
                                              const Executor& executor);

}  // namespace driftline::tracking
