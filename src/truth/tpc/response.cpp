// A track's dE/dx is the mean of its lowest charges per unit length, which is blind to the Landau tail. Comparing that
// of its clusters with that of its true signals leaves only what the finder adds: overlaps, lost clusters and lost
// charge.
#include "truth/tpc/response.hpp"

#include <map>
#include <numeric>

#include "truth/tpc/statistics.hpp"

namespace driftline::truth {
namespace {

constexpr double truncation = 0.7;  ///< The share of a track's charges that count.
constexpr std::size_t least_track_clusters = 10;

double truncated_mean(std::vector<double> charges) {
  std::ranges::sort(charges);
  const auto kept = std::lround(truncation * static_cast<double>(charges.size()));
  return std::accumulate(charges.begin(), charges.begin() + kept, 0.0) / static_cast<double>(kept);
}

bool counts_for_dedx(const RowCrossing& crossing) {
  return is_wanted(crossing) && crossing.track >= 0 && crossing.charge > 0;
}

/// The median true charge of each row, which stands in for the length of its pads.
std::map<int, double> row_scales(std::span<const RowCrossing> truth) {
  std::map<int, std::vector<double>> charges;
  for (const RowCrossing& crossing : truth) {
    if (counts_for_dedx(crossing)) charges[crossing.position.row].push_back(crossing.charge);
  }
  std::map<int, double> scales;
  for (auto& [row, values] : charges) scales[row] = quantile_of(std::move(values), 0.5);
  return scales;
}

std::vector<double> dedx_ratios(std::span<const RowCrossing> truth, std::span<const MeasuredCluster> clusters,
                                std::span<const std::int64_t> partners) {
  struct Charges {
    std::vector<double> given;
    std::vector<double> found;
  };
  const std::map<int, double> scales = row_scales(truth);
  std::map<std::pair<int, int>, Charges> tracks;
  for (std::size_t index = 0; index < truth.size(); ++index) {
    const RowCrossing& crossing = truth[index];
    if (!counts_for_dedx(crossing)) continue;
    Charges& track = tracks[{crossing.position.sector, crossing.track}];
    const double scale = scales.at(crossing.position.row);
    track.given.push_back(crossing.charge / scale);
    if (partners[index] >= 0 && std::isfinite(clusters[partners[index]].q_tot))
      track.found.push_back(clusters[partners[index]].q_tot / scale);
  }
  std::vector<double> ratios;
  for (const auto& [id, track] : tracks) {
    if (track.found.size() >= least_track_clusters)
      ratios.push_back(truncated_mean(track.found) / truncated_mean(track.given));
  }
  return ratios;
}

}  // namespace

void add_responses(std::span<const RowCrossing> truth, std::span<const MeasuredCluster> clusters,
                   std::span<const std::int64_t> partners, TpcScore& score) {
  const auto ratios = [&](float MeasuredCluster::* found, float RowCrossing::* given) {
    std::vector<double> values;
    for (std::size_t index = 0; index < truth.size(); ++index) {
      if (partners[index] < 0 || !is_wanted(truth[index]) || !(truth[index].*given > 0)) continue;
      const double ratio = double{clusters[partners[index]].*found} / truth[index].*given;
      if (std::isfinite(ratio)) values.push_back(ratio);
    }
    return values;
  };
  const std::vector<double> charges = ratios(&MeasuredCluster::q_tot, &RowCrossing::charge);
  score.charge_response = quantile_of(charges, 0.5);
  score.charge_resolution = relative_spread(charges);
  score.sigma_pad_response = quantile_of(ratios(&MeasuredCluster::sigma_pad, &RowCrossing::sigma_pad), 0.5);
  score.sigma_time_response = quantile_of(ratios(&MeasuredCluster::sigma_time, &RowCrossing::sigma_time), 0.5);
  score.dedx_resolution = relative_spread(dedx_ratios(truth, clusters, partners));
}

}  // namespace driftline::truth
