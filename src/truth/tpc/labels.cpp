#include "driftline/truth/tpc/labels.hpp"

#include <algorithm>
#include <format>
#include <numeric>
#include <set>
#include <tuple>

#include "driftline/error.hpp"
#include "driftline/truth/tpc/score.hpp"
#include "truth/tpc/deposits.hpp"
#include "truth/tpc/track_curve.hpp"

namespace driftline::truth {
namespace {

/// A track crosses each row once, and a looper twice in each turn. This lies between them.
constexpr double looper_crossings_per_row = 1.25;

/// O2 marks noise with -2, and an unset label with -1.
bool is_no_track(tpc::Label label) { return label == -1 || label == -2; }

void require_usable(const tpc::DigitView& digits, const tpc::Geometry& geometry) {
  if (!digits.has_labels()) throw InputError("the digits have no Monte Carlo labels, from which to take the truth");
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    const tpc::Cell cell = digits.cell(digit);
    if (cell.row < geometry.rows() && cell.pad < geometry.pads(cell.row) && cell.time >= 0) continue;
    throw InputError(std::format("digit {} at row {}, pad {}, time {} lies outside the pad plane or the frame", digit,
                                 cell.row, cell.pad, cell.time));
  }
}

std::span<const tpc::Label> labels_of(const tpc::DigitView& digits, std::size_t digit) {
  return digits.labels.subspan(digits.label_offsets[digit],
                               digits.label_offsets[digit + 1] - digits.label_offsets[digit]);
}

/// Calls `visit` with each run of items that have the same key.
template <class Item, class Key, class Visit>
void for_each_run(std::span<Item> items, Key key, Visit visit) {
  for (auto first = items.begin(); first != items.end();) {
    const auto end = std::find_if(first, items.end(), [&](const Item& item) { return key(item) != key(*first); });
    visit(std::span(first, end));
    first = end;
  }
}

void complete_track(std::span<RowCrossing> track, const tpc::Geometry& geometry) {
  std::set<int> rows;
  double crossings = 0;
  for (const RowCrossing& crossing : track) {
    if (!is_wanted(crossing)) continue;
    rows.insert(crossing.position.row);
    ++crossings;
  }
  const bool looper = crossings > looper_crossings_per_row * static_cast<double>(rows.size());
  for (RowCrossing& crossing : track) crossing.looper = looper;
  if (!looper) move_onto_curve(track, geometry);
}

/// `sector` lists digits by row.
std::vector<RowCrossing> sector_crossings(const tpc::DigitView& digits, std::span<const std::size_t> sector) {
  std::vector<tpc::Label> tracks;
  for (const std::size_t digit : sector) std::ranges::copy(labels_of(digits, digit), std::back_inserter(tracks));
  std::erase_if(tracks, is_no_track);
  std::ranges::sort(tracks);
  tracks.erase(std::ranges::unique(tracks).begin(), tracks.end());
  std::vector<RowCrossing> crossings;
  const auto add_row = [&](std::span<const std::size_t> row) {
    std::vector<Deposit> deposits;
    for (const std::size_t digit : row) {
      for (const tpc::Label label : labels_of(digits, digit)) {
        if (is_no_track(label)) continue;
        const auto track = static_cast<std::int32_t>(std::ranges::lower_bound(tracks, label) - tracks.begin());
        deposits.push_back({track, digits.time[digit], digits.pad[digit], digits.charge[digit]});
      }
    }
    for (RowCrossing crossing : crossings_of(deposits)) {
      crossing.position.sector = digits.sector[row.front()];
      crossing.position.row = digits.row[row.front()];
      crossings.push_back(crossing);
    }
  };
  for_each_run(sector, [&](std::size_t digit) { return digits.row[digit]; }, add_row);
  return crossings;
}

}  // namespace

std::vector<RowCrossing> crossings_from_labels(const tpc::DigitView& digits, const tpc::Geometry& geometry) {
  require_usable(digits, geometry);
  std::vector<std::size_t> order(digits.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t digit) { return !(digits.charge[digit] > 0); });
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::tuple(digits.sector[i], digits.row[i], digits.time[i], digits.pad[i]);
  });
  std::vector<RowCrossing> truth;
  const auto add_sector = [&](std::span<const std::size_t> sector) {
    std::vector<RowCrossing> crossings = sector_crossings(digits, sector);
    std::ranges::stable_sort(crossings, {}, &RowCrossing::track);
    for_each_run(
        std::span(crossings), [](const RowCrossing& crossing) { return crossing.track; },
        [&](std::span<RowCrossing> track) { complete_track(track, geometry); });
    truth.insert(truth.end(), crossings.begin(), crossings.end());
  };
  for_each_run(
      std::span<const std::size_t>(order), [&](std::size_t digit) { return digits.sector[digit]; }, add_sector);
  return truth;
}

}  // namespace driftline::truth
