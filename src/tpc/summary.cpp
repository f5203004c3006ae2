#include <algorithm>
#include <format>

#include "core/text.hpp"
#include "driftline/tpc/result.hpp"

namespace driftline::tpc {

Summary& Summary::operator+=(const Summary& other) {
  digits += other.digits;
  clusters += other.clusters;
  noisy_pads += other.noisy_pads;
  suppressed_digits += other.suppressed_digits;
  saturated_digits += other.saturated_digits;
  late_digits += other.late_digits;
  wrapped_clusters += other.wrapped_clusters;
  rejected_peaks += other.rejected_peaks;
  double_peaks += other.double_peaks;
  non_finite_outputs += other.non_finite_outputs;
  if (networks.empty()) networks = other.networks;
  pads_in_noisy_sectors += other.pads_in_noisy_sectors;
  tail_digits += other.tail_digits;
  sampled_clusters += other.sampled_clusters;
  long_pulses += other.long_pulses;
  sampled_sigma_pad += other.sampled_sigma_pad;
  sampled_sigma_time += other.sampled_sigma_time;
  if (learned.empty()) learned = other.learned;
  clamped_gains = std::max(clamped_gains, other.clamped_gains);
  for (const std::string& warning : other.setup_warnings) {
    if (std::ranges::count(setup_warnings, warning) == 0) setup_warnings.push_back(warning);
  }
  return *this;
}

std::string Summary::text() const {
  std::string line = std::format("{} from {}", counted(clusters, "cluster"), counted(digits, "digit"));
  const auto mention = [&](std::size_t count, std::string_view noun) {
    if (count > 0) line += "; " + counted(count, noun);
  };
  mention(noisy_pads, "noisy pad");
  mention(clamped_gains, "clamped gain");
  mention(suppressed_digits, "suppressed digit");
  mention(saturated_digits, "saturated digit");
  mention(late_digits, "late digit");
  mention(tail_digits, "tail digit");
  mention(wrapped_clusters, "wrapped time");
  mention(rejected_peaks, "rejected peak");
  mention(double_peaks, "double peak");
  mention(non_finite_outputs, "non-finite output");
  if (!networks.empty()) line += "; " + networks;
  return line;
}

}  // namespace driftline::tpc
