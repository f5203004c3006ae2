#pragma once

#include "lst/job.hpp"

namespace driftline::lst {

struct Finding {
  Crossing crossing;  ///< Both hits are -1 if there are none.
  bool expected;      ///< The track surely went through the sensors.
};

/// The pair of hits, or failing that the single hit, that is likelier to be the track's than to be there by chance.
/// `track` must be at the module's anchor sensor.
Finding search_module(const Job& job, std::int32_t module, const Trajectory<float>& track);

}  // namespace driftline::lst
