#include "jobs/tpc/joined_rows.hpp"

#include <algorithm>
#include <utility>

namespace driftline::jobs {
namespace {

/// The first row of each piece, and then the number of rows.
template <class Result>
std::vector<std::size_t> piece_bounds(const Result& last, const ClusterBacklog& earlier) {
  constexpr std::size_t full_piece = 1 << 14;  // Tuned: it stays in the second cache until it is a table.
  std::vector<std::size_t> bounds{0};
  for (std::size_t row = 0, clusters = 0; row < last.rows.size(); ++row) {
    if (clusters >= full_piece) {
      bounds.push_back(row);
      clusters = 0;
    }
    clusters += earlier.clusters_in(row) + last.rows[row].clusters.size();
  }
  bounds.push_back(last.rows.size());
  return bounds;
}

}  // namespace

void JoinedRows::run(PartInHand& held, const std::function<void(std::size_t)>& prepare,
                     const std::function<void(std::size_t)>& take) {
  const auto run_on = [&]<class Result>(Result& lent) {
    // Without its rows, what was found is cheap to copy into each piece.
    Result last = std::exchange(lent, {});
    const std::vector<std::size_t> bounds = piece_bounds(last, held.earlier);
    const std::size_t count = bounds.size() - 1;
    const auto fill = [&](FoundClusters& piece, std::size_t index) {
      auto* before = std::get_if<Result>(&piece.result);
      auto rows = before != nullptr ? std::move(before->rows) : decltype(last.rows)();
      rows.resize(bounds[index + 1] - bounds[index]);
      for (std::size_t row = 0; row < rows.size(); ++row) held.earlier.join(last, bounds[index] + row, rows[row]);
      piece = held.found;
      piece.ends_frame = piece.ends_frame && index + 1 == count;
      std::get<Result>(piece.result).rows = std::move(rows);
    };
    for (std::size_t first = 0; first < count; first += pieces_.size()) {
      const std::size_t places = std::min(pieces_.size(), count - first);
      executor_.for_each(places, [&](std::size_t place) {
        fill(pieces_[place], first + place);
        prepare(place);
      });
      for (std::size_t place = 0; place < places; ++place) take(place);
    }
    lent = std::move(last);
  };
  std::visit(run_on, held.found.result);
}

void JoinedRows::for_each(PartInHand& held, const std::function<void(const FoundClusters&)>& take) {
  run(held, [](std::size_t) {}, [&](std::size_t place) { take(pieces_[place]); });
}

void JoinedRows::for_each_table(PartInHand& held, const std::function<void(const io::Table&)>& take) {
  std::vector<io::Table> tables(pieces_.size());
  run(
      held, [&](std::size_t place) { tables[place] = pieces_[place].table(); },
      [&](std::size_t place) { take(std::exchange(tables[place], {})); });
}

}  // namespace driftline::jobs
