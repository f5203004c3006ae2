// A network gives no sign that its input is foreign, and even its widths stay near those that it knows. But the size of
// the signals shows it, and so do its clusters in part. Training records the range of each over its frames.
#include "tpc/neural/learned.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <sstream>
#include <vector>

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline::tpc {
namespace {

struct Trait {
  const char* name;
  const char* meaning;
  double below;  ///< The margins beyond the learned range.
  double above;
  bool is_relative = false;
};

// The margins allow for another occupancy. Few double peaks only mean little overlap, which is no harm.
constexpr std::array<Trait, 4> known_traits{{{"digits_per_peak", "the number of digits per peak", 0.2, 0.2, true},
                                             {"sigma_pad", "the clusters' mean sigma_pad", 0.1, 0.1},
                                             {"sigma_time", "the clusters' mean sigma_time", 0.1, 0.1},
                                             {"double_share", "the share of double peaks", 1, 0.1}}};

}  // namespace

std::map<std::string, double> Summary::traits() const {
  constexpr std::size_t least_sampled_clusters = 100;
  if (sampled_clusters < least_sampled_clusters) return {};
  const auto mean = [](std::size_t sum, std::size_t count) {
    return static_cast<double>(sum) / static_cast<double>(count);
  };
  const std::size_t peaks = std::max(clusters + rejected_peaks, double_peaks + 1) - double_peaks;
  return {{"digits_per_peak", mean(digits - suppressed_digits - late_digits, peaks)},
          {"sigma_pad", mean(sampled_sigma_pad, sampled_clusters) / sigma_steps},
          {"sigma_time", mean(sampled_sigma_time, sampled_clusters) / sigma_steps},
          {"double_share", mean(double_peaks, clusters)}};
}

std::map<std::string, std::pair<double, double>> learned_by(const nn::Model& model, int rebin_time) {
  std::map<std::string, std::pair<double, double>> learned;
  for (const Trait& trait : known_traits) {
    const auto stated = model.metadata.find(std::string("driftline.") + trait.name);
    if (stated == model.metadata.end()) continue;
    std::istringstream words(stated->second);
    auto& [least, most] = learned[trait.name];
    if (words >> least >> most && least <= most) continue;
    throw InputError(
        std::format("its metadata {} must be two rising numbers, not '{}'", stated->first, stated->second));
  }
  // A summary counts the digits before they are added up.
  if (learned.contains("digits_per_peak")) learned["digits_per_peak"].second *= rebin_time;
  return learned;
}

std::optional<std::string> far_from_learned(const Summary& summary) {
  const std::map<std::string, double> seen = summary.traits();
  std::vector<std::string> signs;
  for (const Trait& trait : known_traits) {
    if (!seen.contains(trait.name) || !summary.learned.contains(trait.name)) continue;
    const auto [least, most] = summary.learned.at(trait.name);
    const double low = least - trait.below * (trait.is_relative ? least : 1);
    const double high = most + trait.above * (trait.is_relative ? most : 1);
    if (const double value = seen.at(trait.name); value < low || value > high)
      signs.push_back(std::format("{} is {:.2f}, against {:.2f} to {:.2f}", trait.meaning, value, least, most));
  }
  if (signs.empty()) return std::nullopt;
  return std::format(
      "the data is far from what the networks learned: {}; train them on this detector with `tpc train`, or raise "
      "rebin_time for long pulses",
      joined(signs, "; "));
}

}  // namespace driftline::tpc
