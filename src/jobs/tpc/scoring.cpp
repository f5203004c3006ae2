#include <limits>

#include "driftline/io/tpc/input.hpp"
#include "driftline/jobs/inspection.hpp"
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
