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
  return *this;
}

std::string Summary::text() const {
  std::string line = std::format("{} from {}", counted(clusters, "cluster"), counted(digits, "digit"));
  const auto mention = [&](std::size_t count, std::string_view noun) {
    if (count > 0) line += "; " + counted(count, noun);
  };
  mention(noisy_pads, "noisy pad");
  mention(suppressed_digits, "suppressed digit");
  mention(saturated_digits, "saturated digit");
  mention(late_digits, "late digit");
  mention(rejected_peaks, "rejected peak");
  mention(double_peaks, "double peak");
  mention(non_finite_outputs, "non-finite output");
  if (!networks.empty()) line += "; " + networks;
  return line;
}

std::vector<std::string> Summary::warnings() const {
  std::vector<std::string> lines;
  if (late_digits > 0) {
    lines.push_back(std::format("left out {} after the end of the frame that last_time_bin (continuousMaxTimeBin) sets",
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
