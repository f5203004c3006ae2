#pragma once

#include <span>

#include "driftline/jobs/tpc/job.hpp"
#include "jobs/outputs.hpp"
#include "jobs/tpc/cluster_backlog.hpp"

namespace driftline::jobs {

/// A FramePart on its way through a stream.
struct PartInHand {
  std::size_t input = 0;
  io::FramePart part;  ///< Without its digits or pages once they have been worked on.
  FoundClusters found{false};
  ClusterBacklog earlier;  ///< The clusters that `found` lacks. JoinedRows puts the two together.
  NamedTables tables;
};

struct PartSteps {
  /// For several parts at once. It is told how to report its progress on this one.
  std::function<void(PartInHand&, const Progress&)> work;
  std::function<void(PartInHand&)> take;  ///< In order.
  bool writes_root = false;
};

/// Errors of reading and of `work` name the file, and so do warnings.
void stream_parts(const TpcJob& job, std::span<const io::DigitSource> inputs, const io::FrameOptions& reading,
                  const PartSteps& steps, const Listener& listener);

/// `reading` for parts that go to find_clusters().
io::FrameOptions with_feeds(io::FrameOptions reading, const TpcJob& job);

/// For a table's provenance: how its input was read, and which part of it.
std::string notes_on(const io::FrameOptions& reading);

/// Fills `found` and `earlier`, and with the request's digit states `tables` too.
void find_clusters(const TpcJob& job, const io::FrameOptions& reading, bool packed, const tpc::Request& request,
                   PartInHand& held);

}  // namespace driftline::jobs
