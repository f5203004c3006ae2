#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::truth {

/// A crossing is wanted if it is not a looper's and reaches 6 ADC counts.
bool is_wanted(const RowCrossing& crossing);

/// A share of nothing is NaN.
struct TpcScore {
  std::size_t clusters;
  double efficiency;  ///< The share of wanted crossings that have a cluster.
  double fake_rate;   ///< The share of clusters that have no crossing of any kind.
  double precise;     ///< The share of wanted crossings with a cluster within a quarter of a cell.
  double pad_error;   ///< The 68th percentile of the wanted crossings' absolute residuals, in cells.
  double time_error;

  [[nodiscard]] std::vector<std::pair<std::string_view, double>> figures() const;
};

/// Pairs finite positions within a row one to one, nearest first, up to 1.5 cells apart.
/// Gives each of `first` its partner's index in `second`, or -1.
std::vector<std::int64_t> pair_positions(std::span<const RowPosition> first, std::span<const RowPosition> second);

/// Each crossing's cluster by pair_positions. Throws InputError if a position is not finite.
std::vector<std::int64_t> match_clusters(std::span<const RowCrossing> truth, std::span<const RowPosition> clusters);

TpcScore score_clusters(std::span<const RowCrossing> truth, std::span<const RowPosition> clusters);

}  // namespace driftline::truth
