#include "driftline/truth/tpc/score.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <tuple>

#include "driftline/error.hpp"
#include "truth/tpc/response.hpp"
#include "truth/tpc/statistics.hpp"

namespace driftline::truth {
namespace {

constexpr double furthest_match = 1.5;
constexpr double precise_match = 0.25;
constexpr float least_wanted_q_max = 6;

struct Pair {
  double distance;
  std::size_t first;
  std::size_t second;
};

void require_finite(const RowPosition& position, std::string_view what, std::size_t index) {
  if (std::isfinite(position.pad) && std::isfinite(position.time)) return;
  throw InputError(
      std::format("{} {} is at pad {}, time {}, which is not finite", what, index, position.pad, position.time));
}

double distance_between(const RowPosition& one, const RowPosition& other) {
  return std::hypot(other.pad - one.pad, other.time - one.time);
}

std::vector<Pair> pairs_nearest_first(std::span<const RowPosition> first, std::span<const RowPosition> second) {
  const auto key = [&](std::size_t index) {
    return std::tuple(second[index].sector, second[index].row, second[index].time);
  };
  std::vector<std::size_t> by_time(second.size());
  std::iota(by_time.begin(), by_time.end(), 0);
  std::ranges::sort(by_time, {}, key);
  std::vector<Pair> pairs;
  for (std::size_t index = 0; index < first.size(); ++index) {
    const auto& [sector, row, pad, time] = first[index];
    auto near = std::ranges::lower_bound(by_time, std::tuple(sector, row, time - furthest_match), {}, key);
    for (; near != by_time.end() && key(*near) <= std::tuple(sector, row, time + furthest_match); ++near) {
      const double distance = distance_between(first[index], second[*near]);
      if (distance <= furthest_match) pairs.push_back({distance, index, *near});
    }
  }
  std::ranges::sort(pairs, {}, [](const Pair& pair) { return std::tuple(pair.distance, pair.first, pair.second); });
  return pairs;
}

}  // namespace

std::vector<std::pair<std::string_view, double>> TpcScore::figures() const {
  std::vector<std::pair<std::string_view, double>> all{{"clusters", static_cast<double>(clusters)},
                                                       {"efficiency", efficiency},
                                                       {"fake_rate", fake_rate},
                                                       {"precise", precise},
                                                       {"pad_error", pad_error},
                                                       {"time_error", time_error}};
  const auto add_if_known = [&](std::string_view name, double value) {
    if (std::isfinite(value)) all.emplace_back(name, value);
  };
  add_if_known("charge_response", charge_response);
  add_if_known("charge_resolution", charge_resolution);
  add_if_known("sigma_pad_response", sigma_pad_response);
  add_if_known("sigma_time_response", sigma_time_response);
  add_if_known("dedx_resolution", dedx_resolution);
  add_if_known("looper_rejection", looper_rejection);
  add_if_known("clusters_saved", clusters_saved);
  return all;
}

void TpcScore::compare_with(const TpcScore& baseline) { clusters_saved = 1 - share_of(clusters, baseline.clusters); }

bool is_wanted(const RowCrossing& crossing) { return !crossing.looper && crossing.q_max >= least_wanted_q_max; }

std::vector<std::int64_t> pair_positions(std::span<const RowPosition> first, std::span<const RowPosition> second) {
  std::vector<std::int64_t> partners(first.size(), -1);
  std::vector<bool> taken(second.size());
  for (const Pair& pair : pairs_nearest_first(first, second)) {
    if (partners[pair.first] >= 0 || taken[pair.second]) continue;
    partners[pair.first] = static_cast<std::int64_t>(pair.second);
    taken[pair.second] = true;
  }
  return partners;
}

std::vector<std::int64_t> match_clusters(std::span<const RowCrossing> truth, std::span<const RowPosition> clusters) {
  std::vector<RowPosition> crossings(truth.size());
  std::ranges::transform(truth, crossings.begin(), &RowCrossing::position);
  for (std::size_t index = 0; index < truth.size(); ++index) require_finite(crossings[index], "crossing", index);
  for (std::size_t index = 0; index < clusters.size(); ++index) require_finite(clusters[index], "cluster", index);
  return pair_positions(crossings, clusters);
}

TpcScore score_clusters(std::span<const RowCrossing> truth, std::span<const RowPosition> clusters) {
  std::vector<MeasuredCluster> measured(clusters.size());
  std::ranges::transform(clusters, measured.begin(), [](const RowPosition& at) { return MeasuredCluster{at}; });
  return score_measured_clusters(truth, measured);
}

TpcScore score_measured_clusters(std::span<const RowCrossing> truth, std::span<const MeasuredCluster> clusters) {
  std::vector<RowPosition> positions(clusters.size());
  std::ranges::transform(clusters, positions.begin(), &MeasuredCluster::position);
  const std::vector<std::int64_t> partners = match_clusters(truth, positions);
  std::vector<double> pad_residuals;
  std::vector<double> time_residuals;
  std::size_t matched = 0;
  std::size_t precise = 0;
  std::size_t loopers = 0;
  std::size_t rejected_loopers = 0;
  for (std::size_t index = 0; index < truth.size(); ++index) {
    if (truth[index].looper && truth[index].q_max >= least_wanted_q_max) {
      ++loopers;
      if (partners[index] < 0) ++rejected_loopers;
    }
    if (partners[index] < 0) continue;
    ++matched;
    if (!is_wanted(truth[index])) continue;
    const RowPosition& crossing = truth[index].position;
    const RowPosition& cluster = positions[partners[index]];
    pad_residuals.push_back(std::abs(cluster.pad - crossing.pad));
    time_residuals.push_back(std::abs(cluster.time - crossing.time));
    if (distance_between(crossing, cluster) < precise_match) ++precise;
  }
  const std::size_t wanted = std::ranges::count_if(truth, is_wanted);
  TpcScore score{.clusters = clusters.size(),
                 .efficiency = share_of(pad_residuals.size(), wanted),
                 .fake_rate = share_of(clusters.size() - matched, clusters.size()),
                 .precise = share_of(precise, wanted),
                 .pad_error = quantile_of(pad_residuals, 0.68),
                 .time_error = quantile_of(time_residuals, 0.68),
                 .looper_rejection = share_of(rejected_loopers, loopers)};
  add_responses(truth, clusters, partners, score);
  return score;
}

}  // namespace driftline::truth
