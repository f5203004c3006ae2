// What a summary's counts say about digits that do not fit their detector. It costs nothing until it is asked for.
#include <algorithm>
#include <format>
#include <optional>

#include "core/text.hpp"
#include "driftline/tpc/result.hpp"
#include "tpc/neural/learned.hpp"

namespace driftline::tpc {
namespace {

/// Fewer digits or pads than this say little about a detector: they may be one large cluster, or one bad chip.
constexpr std::size_t telling_count = 100;

std::size_t kept_digits(const Summary& summary) {
  return summary.digits - summary.suppressed_digits - summary.late_digits;
}

/// An ADC's range is chosen so that well under one digit in a hundred saturates.
std::optional<std::string> too_much_saturation(const Summary& summary) {
  const std::size_t one_in = summary.saturated_digits < telling_count ? 2 : 10;
  if (one_in * summary.saturated_digits <= kept_digits(summary)) return std::nullopt;
  return std::format(
      "{} out of {} saturated at 1024 ADC counts: the charges are probably not those of a 10-bit ADC, or still hold a "
      "pedestal; set charge_scale (0.25 for 12 bits) or pedestal",
      summary.saturated_digits, counted(kept_digits(summary), "digit"));
}

/// Where digits cover only a part of the pad plane, noisy pads are few beside all pads but many beside the clusters.
std::optional<std::string> too_many_noisy_pads(const Summary& summary) {
  const bool most = 2 * summary.noisy_pads > summary.pads_in_noisy_sectors;
  if (!most && (summary.noisy_pads < telling_count || summary.noisy_pads <= summary.clusters)) return std::nullopt;
  return std::format(
      "{} gave no peaks, which is {}: the digits probably hold a pedestal or are not zero-suppressed; set pedestal and "
      "threshold, or else disable_noisy_pad_filter",
      counted(summary.noisy_pads, "noisy pad"), most ? "most pads" : "more pads than there are clusters");
}

std::optional<std::string> nothing_found(const Summary& summary) {
  if (summary.clusters + summary.noisy_pads + summary.non_finite_outputs > 0) return std::nullopt;
  if (summary.digits - summary.late_digits < telling_count) return std::nullopt;
  const std::string start = std::format("there is no cluster in {}: ", counted(summary.digits, "digit"));
  if (kept_digits(summary) == 0) return start + "all were suppressed; is the pedestal or the threshold too high?";
  if (summary.rejected_peaks > 0) return start + "the classifier rejected the peaks; see class_threshold and logits";
  return start + "if the charges are not ADC counts, set charge_scale";
}

std::optional<std::string> pulses_too_long(const Summary& summary) {
  if (summary.long_pulses < telling_count / 2 || 2 * summary.long_pulses <= summary.sampled_clusters)
    return std::nullopt;
  return "most pulses are too long for a cluster's 5 time bins, and so lose charge; raise rebin_time (--rebin-time) to "
         "about their standard deviation in time bins";
}

}  // namespace

template <class AnyCluster>
void count_long_pulses(BasicResult<AnyCluster>& result, int rebin_time) {
  constexpr int row_step = 8;
  // Derived: five bins of a Gaussian a little wider than 1.5 have this spread, and hold under 90% of its charge.
  constexpr int full_window = 39;
  const int limit = std::min(full_window * rebin_time, 255);
  for (const ClusterRow<AnyCluster>& row : result.rows) {
    if (row.row % row_step != 0) continue;
    result.summary.sampled_clusters += row.clusters.size();
    for (const AnyCluster& cluster : row.clusters) {
      result.summary.sampled_sigma_pad += cluster.sigma_pad_packed;
      result.summary.sampled_sigma_time += cluster.sigma_time_packed / rebin_time;
    }
    // A network's widths are its own opinion, and not what its window holds.
    if (!result.summary.networks.empty()) continue;
    result.summary.long_pulses += std::ranges::count_if(
        row.clusters, [limit](const AnyCluster& cluster) { return cluster.sigma_time_packed >= limit; });
  }
}

template void count_long_pulses(Result&, int);
template void count_long_pulses(PackedResult&, int);

std::vector<std::string> Summary::warnings() const {
  std::vector<std::string> lines = setup_warnings;
  if (clamped_gains > 0) {
    lines.push_back(
        std::format("clamped {} to the range 0 to 2, as O2 does; give gains relative to 1, and a common factor as "
                    "charge_scale",
                    counted(clamped_gains, "gain")));
  }
  for (const auto misfit :
       {too_much_saturation, too_many_noisy_pads, nothing_found, pulses_too_long, far_from_learned}) {
    if (const auto line = misfit(*this)) lines.push_back(*line);
  }
  if (late_digits > 0) {
    lines.push_back(
        std::format("left out {} after the end of the frame that last_time_bin (continuousMaxTimeBin) or "
                    "cut_time_bin (tpcCutTimeBin) sets",
                    counted(late_digits, "digit")));
  }
  if (wrapped_clusters > 0) {
    lines.push_back(
        std::format("the packed time of {} wrapped at time bin {}, as in O2; float output keeps the true time",
                    counted(wrapped_clusters, "cluster"), PackedCluster::time_bins));
  }
  if (non_finite_outputs > 0) {
    lines.push_back(std::format("left out {} for which a network gave a NaN or an infinity",
                                counted(non_finite_outputs, "possible cluster")));
  }
  return lines;
}

}  // namespace driftline::tpc
