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

/// Starts loading what search_module will read, which is rarely in the cache.
inline void prefetch_hits(const Job& job, std::size_t module) {
  const LocalHits& hits = job.work.hits;
  const Range anchors = job.work.hits_in_slot[2 * module];
  __builtin_prefetch(&hits.across[anchors.first]);
  __builtin_prefetch(&hits.across[anchors.end]);
  __builtin_prefetch(&hits.along[anchors.first]);
  __builtin_prefetch(&hits.along[anchors.end]);
  __builtin_prefetch(&hits.index[anchors.first]);
}

}  // namespace driftline::lst
