#include <algorithm>
#include <format>
#include <limits>

#include "driftline/error.hpp"
#include "driftline/io/tpc/scored.hpp"
#include "driftline/jobs/inspection.hpp"
#include "driftline/jobs/tpc/truth.hpp"
#include "driftline/truth/tpc/score.hpp"
#include "io/table/builder.hpp"

namespace driftline::jobs {
namespace {

template <class Positions>
io::TableBuilder position_columns(const Positions& positions) {
  return io::TableBuilder()
      .add("sector", positions, &truth::RowPosition::sector)
      .add("row", positions, &truth::RowPosition::row)
      .add("pad", positions, &truth::RowPosition::pad)
      .add("time", positions, &truth::RowPosition::time);
}

}  // namespace

truth::TpcScore score_chosen_sectors(const io::TableSource& truth, const io::TableSource& clusters,
                                     const io::Selection& sectors, const Listener& listener) {
  return score_against(truth_in(TpcJob(TpcOptions{}), truth), clusters, sectors, listener);
}

truth::TpcScore score_against(std::vector<truth::RowCrossing> crossings, const io::TableSource& clusters,
                              const io::Selection& sectors, const Listener& listener) {
  // So many crossings leave some clusters, if their sector is looked at.
  constexpr int telling_crossings = 20;
  std::vector<truth::MeasuredCluster> found = io::load_measured_clusters(clusters);
  std::map<std::size_t, int> wanted_by_sector;
  for (const truth::RowCrossing& crossing : crossings)
    wanted_by_sector[crossing.position.sector] += is_wanted(crossing) ? 1 : 0;
  const auto present = std::views::keys(wanted_by_sector);
  listener.warn(naming("the truth", [&] { return sectors.check_among(std::vector(present.begin(), present.end())); }));
  for (const truth::MeasuredCluster& cluster : found) wanted_by_sector.erase(cluster.position.sector);
  for (const auto& [sector, wanted] : wanted_by_sector) {
    if (wanted < telling_crossings || !sectors.contains(sector)) continue;
    listener.warn(
        {std::format("sector {} has no cluster; if only some were clustered, choose the same --sectors", sector)});
    break;
  }
  std::erase_if(crossings,
                [&](const truth::RowCrossing& crossing) { return !sectors.contains(crossing.position.sector); });
  std::erase_if(found,
                [&](const truth::MeasuredCluster& cluster) { return !sectors.contains(cluster.position.sector); });
  return truth::score_measured_clusters(crossings, found);
}

std::map<std::string, io::Table> cluster_outcomes(const io::TableSource& truth, const io::TableSource& clusters) {
  const std::vector<truth::RowCrossing> crossings = io::load_truth(truth);
  const std::vector<truth::RowPosition> found = io::load_cluster_positions(clusters);
  const std::vector<std::int64_t> partners = truth::match_clusters(crossings, found);
  std::vector<std::uint8_t> fake(found.size(), 1);
  std::vector<double> pad_residual(crossings.size(), std::numeric_limits<double>::quiet_NaN());
  std::vector<double> time_residual = pad_residual;
  for (std::size_t index = 0; index < crossings.size(); ++index) {
    if (partners[index] < 0) continue;
    fake[partners[index]] = 0;
    pad_residual[index] = found[partners[index]].pad - crossings[index].position.pad;
    time_residual[index] = found[partners[index]].time - crossings[index].position.time;
  }
  return {{"crossings", position_columns(crossings | std::views::transform(&truth::RowCrossing::position))
                            .add("wanted", crossings, truth::is_wanted)
                            .add("found", partners, [](std::int64_t partner) { return partner >= 0; })
                            .add("pad_residual", std::move(pad_residual))
                            .add("time_residual", std::move(time_residual))
                            .table()},
          {"clusters", position_columns(found).add("fake", std::move(fake)).table()}};
}

}  // namespace driftline::jobs
