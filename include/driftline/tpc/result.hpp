#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc {

/// The clusters of one pad row, sorted by time, pad, sigma_time, sigma_pad, q_max, q_tot and flags.
template <class AnyCluster>
struct ClusterRow {
  std::uint8_t sector = 0;
  std::uint16_t row = 0;
  std::vector<AnyCluster> clusters;
  LabelLists labels;  ///< One list per cluster, if the digits had labels.

  friend bool operator==(const ClusterRow&, const ClusterRow&) = default;
};

struct Summary {
  std::size_t digits = 0;
  std::size_t clusters = 0;
  std::size_t noisy_pads = 0;
  std::size_t suppressed_digits = 0;      ///< Removed by the pedestal or the threshold.
  std::size_t saturated_digits = 0;       ///< Held at the largest charge, just under 1024 ADC counts.
  std::size_t late_digits = 0;            ///< After the end of the frame that Settings::last_time_bin states.
  std::size_t wrapped_clusters = 0;       ///< Packed with a time past PackedCluster::time_bins.
  std::size_t rejected_peaks = 0;         ///< The classifier saw no cluster in them.
  std::size_t double_peaks = 0;           ///< The classifier saw two.
  std::size_t non_finite_outputs = 0;     ///< Decisions and measurements left out for a NaN or an infinity.
  std::string networks;                   ///< Which ones ran, and by which path.
  std::size_t pads_in_noisy_sectors = 0;  ///< All those of the sectors that have a noisy one.

  // These describe the finder, and so count once however many frames are added up.
  std::size_t clamped_gains = 0;            ///< Entries of the calibration that were held within 0 to 2.
  std::vector<std::string> setup_warnings;  ///< Idle settings, and networks that are not run as they were meant to be.

  Summary& operator+=(const Summary& other);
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

}  // namespace driftline::tpc
