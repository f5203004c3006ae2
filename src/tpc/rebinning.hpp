#pragma once

#include "tpc/call.hpp"
#include "tpc/cluster_types.hpp"

// A pulse much longer than a time bin spills over a cluster's 5 x 5 cells. Adding up neighbouring time bins shortens
// it, and keeps its charge.

namespace driftline::tpc {

/// The setup of the back end behind the rebinning, whose charges come corrected and whose time bins are the merged.
Setup setup_behind_rebinning(Setup setup);

class RebinnedFrame {
 public:
  /// `call` has digits. Throws InputError for bad ones.
  explicit RebinnedFrame(const Call& call);

  /// It refers to this object.
  [[nodiscard]] Call call(const Setup& behind) const;
  /// Brings times and counts back to those of the input. Only the traces stay, since they lead to the merged digits.
  void restore(BasicResult<TracedCluster>& result) const;

 private:
  int factor_;
  int exact_times_from_;
  Request request_;
  std::optional<Stretch> stretch_;
  Digits merged_;
  Summary counts_;
};

}  // namespace driftline::tpc
