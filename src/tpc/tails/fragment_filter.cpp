#include "tpc/tails/fragment_filter.hpp"

#include <map>
#include <ranges>
#include <set>

#include "tpc/tails/row_filter.hpp"

namespace driftline::tpc {

FragmentFilter::FragmentFilter(const Call& call, const CellOrder& order, const Fragments& fragments,
                               std::uint8_t sector)
    : tail_clusters(call.setup.geometry.rows()),
      setup_(call.setup),
      order_(order),
      fragments_(fragments),
      sector_(sector) {
  if (call.stretch) noisy_pads.assign(call.stretch->noisy.begin(), call.stretch->noisy.end());
}

void FragmentFilter::test_pads(std::span<const Signal> signals, const TimeRange& core) {
  struct Watch {
    PadActivity activity;
    int run = 0;
    int run_end = 0;
  };
  const Geometry& geometry = setup_.geometry;
  std::vector<Watch> watches(geometry.pads_per_sector());
  const std::set<Pad> known(noisy_pads.begin(), noisy_pads.end());
  std::vector<Pad> hit;
  for (const auto& [cell, corrected, place] : signals) {
    const int charge = quantise(corrected);
    if (charge == 0 || !core.contains(cell.time)) continue;
    auto& [activity, run, run_end] = watches[geometry.first_pad(cell.row) + cell.pad];
    if (activity.hits == 0) hit.push_back({sector_, cell.row, cell.pad});
    run = run_end == cell.time ? run + 1 : 1;
    run_end = cell.time + 1;
    activity = {activity.hits + 1, std::max(activity.longest_run, run), std::max(activity.top_charge, charge)};
  }
  for (const Pad& pad : hit) {
    if (is_noisy(watches[geometry.first_pad(pad.row) + pad.pad].activity, core, setup_.settings) &&
        !is_blind_spot(geometry, setup_.settings, pad.row, pad.pad) && !known.contains(pad)) {
      noisy_pads.push_back(pad);
    }
  }
}

std::vector<std::size_t> FragmentFilter::find_tails(std::span<const Signal> signals, const TimeRange& fragment) {
  const Settings& settings = setup_.settings;
  auto inside = signals | std::views::filter([&](const Signal& signal) { return fragment.contains(signal.cell.time); });
  std::map<int, std::vector<RowSample>> triggered_rows;
  for (const Signal& signal : inside) {
    if (triggers_tail(quantise(signal.corrected), settings)) triggered_rows.try_emplace(signal.cell.row);
  }
  for (const auto& [cell, corrected, place] : inside) {
    if (const auto row = triggered_rows.find(cell.row); row != triggered_rows.end())
      row->second.push_back({cell.pad, cell.time, quantise(corrected), place});
  }
  std::vector<std::size_t> places;
  for (auto& [row, samples] : triggered_rows) {
    add_chains(mark_tails(samples, fragment, setup_.geometry.pads(row), settings), fragment, settings,
               tail_clusters[row]);
    for (const RowSample& sample : samples | std::views::filter(&RowSample::in_tail)) places.push_back(sample.place);
  }
  std::ranges::sort(places);
  return places;
}

Digits FragmentFilter::filtered(const TimeRange& core) {
  const TimeRange seen = core.with_margins(setup_.time_margin).shared_with(fragments_.frame());
  const std::size_t first = order_.lower_bound({sector_, 0, 0, seen.begin});
  const std::size_t end = order_.lower_bound({sector_, 0, 0, seen.end});
  std::vector<Signal> signals;
  signals.reserve(end - first);
  for (std::size_t place = first; place < end; ++place) {
    const Cell cell = order_.cell(place);
    if (const auto corrected = setup_.corrected_charge(cell, order_.charge(place))) {
      signals.push_back({cell, *corrected, place});
    } else if (core.contains(cell.time)) {
      ++summary.digits;
      ++summary.suppressed_digits;
    }
  }
  if (tested_times(fragments_, setup_.settings).contains(core.begin)) test_pads(signals, core);

  const std::vector<std::size_t> removed = find_tails(signals, fragments_.with_overlap(core));
  Digits left;
  left.reserve(signals.size());
  for (auto next = removed.begin(); const auto& [cell, corrected, place] : signals) {
    if (next == removed.end() || *next != place) {
      left.add(cell, order_.charge(place));
      continue;
    }
    ++next;
    if (!core.contains(cell.time)) continue;
    ++summary.digits;
    ++summary.tail_digits;
    if (saturates(corrected)) ++summary.saturated_digits;
  }
  return left;
}

}  // namespace driftline::tpc
