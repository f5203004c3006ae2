#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::truth {

/// A crossing is wanted if it is not a looper's and reaches 6 ADC counts.
bool is_wanted(const RowCrossing& crossing);

/// What is not known is NaN.
struct MeasuredCluster {
  RowPosition position;
  float sigma_pad = std::numeric_limits<float>::quiet_NaN();
  float sigma_time = std::numeric_limits<float>::quiet_NaN();
  float q_tot = std::numeric_limits<float>::quiet_NaN();
};

/// A share of nothing is NaN.
struct TpcScore {
  std::size_t clusters;
  double efficiency;  ///< The share of wanted crossings that have a cluster.
  double fake_rate;   ///< The share of clusters that have no crossing of any kind.
  double precise;     ///< The share of wanted crossings with a cluster within a quarter of a cell.
  double pad_error;   ///< The 68th percentile of the wanted crossings' absolute residuals, in cells.
  double time_error;

  // These stay NaN if the truth or the clusters lack what they need, and figures() then leaves them out.
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  double charge_response = unknown;     ///< The median of q_tot over the true charge, for wanted crossings.
  double charge_resolution = unknown;   ///< Half the width of that ratio's central 68%, over its median.
  double sigma_pad_response = unknown;  ///< The median of the width over the true one.
  double sigma_time_response = unknown;
  double dedx_resolution = unknown;   ///< The same spread, of a track's truncated mean charge over the true one.
  double looper_rejection = unknown;  ///< The share of loopers' crossings of 6 ADC counts or more without a cluster.
  double clusters_saved = unknown;    ///< The share by which there are fewer clusters than in a baseline.

  /// Sets clusters_saved.
  void compare_with(const TpcScore& baseline);
  [[nodiscard]] std::vector<std::pair<std::string_view, double>> figures() const;
};

/// Pairs finite positions within a row one to one, nearest first, up to 1.5 cells apart.
/// Gives each of `first` its partner's index in `second`, or -1.
std::vector<std::int64_t> pair_positions(std::span<const RowPosition> first, std::span<const RowPosition> second);

/// Each crossing's cluster by pair_positions. Throws InputError if a position is not finite.
std::vector<std::int64_t> match_clusters(std::span<const RowCrossing> truth, std::span<const RowPosition> clusters);

TpcScore score_clusters(std::span<const RowCrossing> truth, std::span<const RowPosition> clusters);
/// The same with the scores of charges and widths.
TpcScore score_measured_clusters(std::span<const RowCrossing> truth, std::span<const MeasuredCluster> clusters);

}  // namespace driftline::truth
