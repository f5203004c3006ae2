#pragma once

#include "driftline/jobs/tpc/job.hpp"
#include "jobs/tpc/cluster_backlog.hpp"

namespace driftline::jobs {

/// Finds the clusters of a part that has a feed, while it is read. `found` gets those of the last stretch and the
/// summary of all, and `earlier` the other clusters. False, with nothing in `earlier`, if the sector is out of order
/// or faulty, and so has to be taken whole.
bool find_as_fed(const tpc::ClusterFinder& finder, int threads, const tpc::raw::ChannelMap* map,
                 const Progress& progress, io::FramePart& part, FoundClusters& found, ClusterBacklog& earlier);

}  // namespace driftline::jobs
