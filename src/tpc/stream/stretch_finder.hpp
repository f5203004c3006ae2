#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "driftline/tpc/cluster_finder.hpp"

namespace driftline::tpc {

/// Finds one sector's clusters a stretch of time after another. The input has "reached" a time once all that lies
/// before it is there, and the frame is known to have a digit then or later.
class StretchFinder {
 public:
  explicit StretchFinder(const ClusterFinder& finder) : engine_(finder.engine_) {}

  /// More input before this time would change clusters that have been found.
  [[nodiscard]] int seen_until() const;
  /// Earlier input can be dropped.
  [[nodiscard]] int needed_from() const;
  /// Input that has not reached this time is too little for another stretch.
  [[nodiscard]] int needed_until() const;
  /// Where the next stretch can end, if it is worth finding yet.
  [[nodiscard]] std::optional<int> end_of_final(int reached) const;

  /// Replaces `result` by that of the peaks up to `end`, or of all the rest. The input is `pages`, or else `digits`.
  /// `latest_time` is that of the frame's latest digit, as far as it is known.
  template <class AnyCluster>
  void advance(BasicResult<AnyCluster>& result, const DigitView& digits, const PageView* pages, std::optional<int> end,
               int latest_time);

 private:
  std::shared_ptr<const Engine> engine_;
  std::vector<Pad> noisy_;
  int done_ = 0;  ///< The clusters of all earlier peaks have been found.
};

}  // namespace driftline::tpc
