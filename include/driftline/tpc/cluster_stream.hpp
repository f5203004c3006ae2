#pragma once

#include <memory>
#include <optional>

#include "driftline/tpc/cluster_finder.hpp"

namespace driftline::tpc {

/// Takes one time frame piece by piece, as digits or as pages, and hands back clusters as they become final. Together
/// they are the clusters that the finder gives for the whole frame, and the summaries add up to its summary.
///
/// Each result is sorted, but the rows of successive results may overlap by a few time bins. While pads are tested for
/// noise, a whole fragment is held back; otherwise about a hundred time bins are. The reference back end leaves it to
/// cpu. Every function throws InputError for bad input, after which the stream is only fit to be destroyed.
template <class AnyCluster>
class BasicClusterStream {
 public:
  /// Pages need `pages.first_orbit` to be stated, and `map` if they are link-based.
  explicit BasicClusterStream(const ClusterFinder& finder, const raw::Settings& pages = {},
                              std::optional<raw::ChannelMap> map = {});
  BasicClusterStream(BasicClusterStream&&) noexcept;
  BasicClusterStream& operator=(BasicClusterStream&&) noexcept;
  ~BasicClusterStream();

  /// Sectors may be mixed in any way, but within each the time must never fall, not even from piece to piece.
  [[nodiscard]] BasicResult<AnyCluster> add_digits(const DigitView& digits);
  /// A piece holds any sectors, and for each of them whole orbits after those of its earlier pieces.
  [[nodiscard]] BasicResult<AnyCluster> add_pages(raw::Bytes pages);
  /// Ends the frame and returns the rest. The stream is then ready for another frame.
  [[nodiscard]] BasicResult<AnyCluster> finish();

  /// What indexing found in the last piece of pages. Offsets count from the start of that piece.
  [[nodiscard]] const raw::Report& page_report() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

using ClusterStream = BasicClusterStream<Cluster>;
using PackedClusterStream = BasicClusterStream<PackedCluster>;

}  // namespace driftline::tpc
