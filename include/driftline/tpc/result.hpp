#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc {

/// What the tail filter knows of one of its clusters, beyond what a Cluster holds.
struct ClusterTail {
  std::size_t cluster;   ///< Its place in its row.
  std::uint64_t charge;  ///< In ADC counts. The cluster's q_tot stops at 65,535.
  std::uint32_t length;  ///< In time bins.

  friend bool operator==(const ClusterTail&, const ClusterTail&) = default;
};

/// The clusters of one pad row, sorted by time, pad, sigma_time, sigma_pad, q_max, q_tot and flags.
template <class AnyCluster>
struct ClusterRow {
  std::uint8_t sector = 0;
  std::uint16_t row = 0;
  std::vector<AnyCluster> clusters;
  LabelLists labels;  ///< One list per cluster, if the digits had labels.
  std::vector<ClusterTail> tails;
  std::vector<float> scores;  ///< With the setting class_scores, one per cluster: what class_threshold is set against.

  friend bool operator==(const ClusterRow&, const ClusterRow&) = default;
};

struct Summary {
  std::size_t digits = 0;
  std::size_t clusters = 0;
  std::size_t noisy_pads = 0;
  std::size_t suppressed_digits = 0;      ///< Removed by the pedestal or the threshold.
  std::size_t saturated_digits = 0;       ///< Held at the largest charge, just under 1024 ADC counts.
  std::size_t late_digits = 0;            ///< After Settings::last_time_bin or Settings::cut_time_bin.
  std::size_t wrapped_clusters = 0;       ///< Packed with a time past PackedCluster::time_bins.
  std::size_t rejected_peaks = 0;         ///< The classifier saw no cluster in them.
  std::size_t double_peaks = 0;           ///< The classifier saw two.
  std::size_t non_finite_outputs = 0;     ///< Decisions and measurements left out for a NaN or an infinity.
  std::string networks;                   ///< Which ones ran, and by which path.
  std::size_t pads_in_noisy_sectors = 0;  ///< All those of the sectors that have a noisy one.

  // These describe the finder, and so count once however many frames are added up.
  std::size_t clamped_gains = 0;            ///< Entries of the calibration that were held within 0 to 2.
  std::vector<std::string> setup_warnings;  ///< Idle settings, and networks that are not run as they were meant to be.

  std::size_t tail_digits = 0;        ///< Removed by the tail filter.
  std::size_t sampled_clusters = 0;   ///< Those that count_long_pulses() has looked at.
  std::size_t long_pulses = 0;        ///< Those of them that fill their five time bins.
  std::size_t sampled_sigma_pad = 0;  ///< The sums of their packed widths, in the time bins that the finder saw.
  std::size_t sampled_sigma_time = 0;
  /// The least and the most of each of traits() in the frames that the networks learned, if their metadata say.
  std::map<std::string, std::pair<double, double>> learned;

  Summary& operator+=(const Summary& other);
  /// sigma_pad, sigma_time and double_share: the means by which data is held against what networks learned.
  /// None for too few clusters.
  [[nodiscard]] std::map<std::string, double> traits() const;
  /// The counts in one line, leaving out those that are zero.
  [[nodiscard]] std::string text() const;
  /// What the user would not expect to have happened, each with its likely cause or remedy.
  [[nodiscard]] std::vector<std::string> warnings() const;

  friend bool operator==(const Summary&, const Summary&) = default;
};

/// What became of one digit. Charges are in sixteenths of an ADC count.
struct DigitState {
  Cell cell;
  std::uint16_t corrected_charge;
  std::uint16_t shared_charge;
  bool candidate;
  bool peak;
  bool near;   ///< It is a peak or touches one.
  bool split;  ///< Several peaks share it.

  friend bool operator==(const DigitState&, const DigitState&) = default;
};

/// What the networks are given for one peak.
struct PeakWindow {
  Cell peak;
  float charge;  ///< In ADC counts.
  std::vector<float> inputs;

  friend bool operator==(const PeakWindow&, const PeakWindow&) = default;
};

template <class AnyCluster>
struct BasicResult {
  /// Every row of each sector that has a digit, by sector and row.
  std::vector<ClusterRow<AnyCluster>> rows;
  std::vector<Pad> noisy_pads;
  Summary summary;
  /// On request: every digit that is neither suppressed nor late, by sector, time, row and pad.
  std::vector<DigitState> digit_states;
  /// On request, from any back end but the reference, summed over threads.
  std::vector<StageTime> stage_times;
  /// On request: one for each peak, by sector, row, pad and time.
  std::vector<PeakWindow> windows;
};

using Result = BasicResult<Cluster>;
using PackedResult = BasicResult<PackedCluster>;

/// Looks at some rows, so that the summary can warn of pulses too long for a cluster.
template <class AnyCluster>
void count_long_pulses(BasicResult<AnyCluster>& result, int rebin_time);

}  // namespace driftline::tpc
