#include "driftline/sim/tpc_score.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <numeric>
#include <tuple>

#include "driftline/error.hpp"

namespace driftline::sim {
namespace {

constexpr double furthest_match = 1.5;
constexpr double precise_match = 0.25;
constexpr float least_wanted_q_max = 6;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Pair {
  double distance;
  std::size_t crossing;
  std::size_t cluster;
};

void require_finite(const RowPosition& position, std::string_view what, std::size_t index) {
  if (std::isfinite(position.pad) && std::isfinite(position.time)) return;
  throw InputError(
      std::format("{} {} is at pad {}, time {}, which is not finite", what, index, position.pad, position.time));
}

std::vector<Pair> pairs_nearest_first(std::span<const Crossing> truth, std::span<const RowPosition> clusters) {
  const auto key = [&](std::size_t index) {
    return std::tuple(clusters[index].sector, clusters[index].row, clusters[index].time);
  };
  std::vector<std::size_t> by_time(clusters.size());
  std::iota(by_time.begin(), by_time.end(), 0);
  std::ranges::sort(by_time, {}, key);
  std::vector<Pair> pairs;
  for (std::size_t crossing = 0; crossing < truth.size(); ++crossing) {
    const auto& [sector, row, pad, time] = truth[crossing].position;
    auto near = std::ranges::lower_bound(by_time, std::tuple(sector, row, time - furthest_match), {}, key);
    for (; near != by_time.end() && key(*near) <= std::tuple(sector, row, time + furthest_match); ++near) {
      const double distance = std::hypot(clusters[*near].pad - pad, clusters[*near].time - time);
      if (distance <= furthest_match) pairs.push_back({distance, crossing, *near});
    }
  }
  std::ranges::sort(pairs, {}, [](const Pair& pair) { return std::tuple(pair.distance, pair.crossing, pair.cluster); });
  return pairs;
}

double percentile_68(std::vector<double> values) {
  if (values.empty()) return not_a_number;
  std::ranges::sort(values);
  const double place = 0.68 * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? not_a_number : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::vector<std::pair<std::string_view, double>> TpcScore::figures() const {
  return {{"clusters", static_cast<double>(clusters)},
          {"efficiency", efficiency},
          {"fake_rate", fake_rate},
          {"precise", precise},
          {"pad_error", pad_error},
          {"time_error", time_error}};
}

TpcScore score_clusters(std::span<const Crossing> truth, std::span<const RowPosition> clusters) {
  for (std::size_t index = 0; index < truth.size(); ++index) require_finite(truth[index].position, "crossing", index);
  for (std::size_t index = 0; index < clusters.size(); ++index) require_finite(clusters[index], "cluster", index);
  const auto is_wanted = [](const Crossing& crossing) {
    return !crossing.looper && crossing.q_max >= least_wanted_q_max;
  };
  std::vector<bool> crossing_taken(truth.size());
  std::vector<bool> cluster_taken(clusters.size());
  std::vector<double> pad_residuals;
  std::vector<double> time_residuals;
  std::size_t precise = 0;
  for (const auto& [distance, crossing, cluster] : pairs_nearest_first(truth, clusters)) {
    if (crossing_taken[crossing] || cluster_taken[cluster]) continue;
    crossing_taken[crossing] = cluster_taken[cluster] = true;
    if (!is_wanted(truth[crossing])) continue;
    pad_residuals.push_back(std::abs(clusters[cluster].pad - truth[crossing].position.pad));
    time_residuals.push_back(std::abs(clusters[cluster].time - truth[crossing].position.time));
    if (distance < precise_match) ++precise;
  }
  const std::size_t wanted = std::ranges::count_if(truth, is_wanted);
  return {.clusters = clusters.size(),
          .efficiency = share(pad_residuals.size(), wanted),
          .fake_rate = share(std::ranges::count(cluster_taken, false), clusters.size()),
          .precise = share(precise, wanted),
          .pad_error = percentile_68(std::move(pad_residuals)),
          .time_error = percentile_68(std::move(time_residuals))};
}

}  // namespace driftline::sim
