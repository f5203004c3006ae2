#pragma once

#include <functional>

#include "core/executor.hpp"
#include "jobs/tpc/parts.hpp"

namespace driftline::jobs {

/// Hands out a part's clusters a few whole rows at a time, so that they need never be in memory all at once.
class JoinedRows {
 public:
  explicit JoinedRows(int threads) : executor_(threads) {}

  /// Both call `take` at least once, and in the order of the rows.
  void for_each(PartInHand& held, const std::function<void(const FoundClusters&)>& take);
  void for_each_table(PartInHand& held, const std::function<void(const io::Table&)>& take);

 private:
  /// `prepare` runs side by side, and `take` in order. Both are given a place among the pieces.
  void run(PartInHand& held, const std::function<void(std::size_t)>& prepare,
           const std::function<void(std::size_t)>& take);

  Executor executor_;
  std::vector<FoundClusters> pieces_{4 * static_cast<std::size_t>(executor_.threads()), FoundClusters(false)};
};

}  // namespace driftline::jobs
