#include "tpc/cpu/cpu_finder.hpp"

#include <algorithm>

#include "tpc/regular_input.hpp"

namespace driftline::tpc::cpu {
namespace {

template <class T>
void append(std::vector<T>& to, std::span<const T> from) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

struct CpuFinder::SectorOutcome {
  std::vector<Pad> noisy_pads;
  std::vector<DigitState> digit_states;
  std::vector<PeakWindow> windows;
  Summary summary;
  StageClock clock;
};

template <class AnyCluster>
CpuFinder::SectorOutcome CpuFinder::find_in_sector(const SectorCall& call, std::span<ClusterRow<AnyCluster>> rows,
                                                   ProgressMeter& meter) const {
  const std::size_t late = call.sector.count_late(call);
  SectorOutcome outcome{.summary = {.digits = late, .late_digits = late},
                        .clock = StageClock(call.whole.request.stage_times)};
  meter.advance(outcome.summary.late_digits);

  const NoisyPads noisy = find_noisy_pads(call, outcome.clock);
  outcome.noisy_pads = noisy.list(call.sector.number);

  const TimeRange times = call.whole.own_part_of(call.fragments.frame());
  const auto next_tile =
      call.sector.plan(call, times, [&](int time) { return std::min(noisy.next_change_after(time), times.end); });
  std::vector<typename Pool<TileClusters<AnyCluster>>::Lease> slots;
  while (slots.size() < call.slots()) slots.push_back(std::get<Pool<TileClusters<AnyCluster>>>(tile_pools_).borrow());
  const auto collect = [&](const TileClusters<AnyCluster>& tile) {
    outcome.clock.restart();
    outcome.summary += tile.summary;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::size_t seam = rows[row].clusters.size();
      append(rows[row].clusters, tile.row(row));
      if (outcome.summary.wrapped_clusters == 0) mend_seam(rows[row].clusters, seam);
    }
    append<DigitState>(outcome.digit_states, tile.digit_states);
    append<PeakWindow>(outcome.windows, tile.windows);
    outcome.clock.book(Stage::output);
    outcome.clock += tile.clock;
    meter.advance(tile.summary.digits);
  };
  workspace_.executor.run({.slots = slots.size(),
                           .start = [&](std::size_t slot) { return next_tile(slots[slot]->tile); },
                           .work = [&](std::size_t slot) { cluster_tile(call, noisy, *slots[slot]); },
                           .finish = [&](std::size_t slot) { collect(*slots[slot]); }});
  if (outcome.summary.wrapped_clusters > 0) {
    workspace_.executor.for_each(rows.size(),
                                 [&](std::size_t row) { std::ranges::sort(rows[row].clusters, comes_before); });
  }
  return outcome;
}

template <class AnyCluster>
void CpuFinder::find_in_sorted(const Call& call, BasicResult<AnyCluster>& result, StageClock& clock) const {
  const SectorInputs sectors = call.pages ? sectors_of(*call.pages) : sectors_of(call.digits, call.setup.geometry);
  int latest = std::clamp(call.request.latest_time, 0, max_time_bin);
  std::size_t digits = 0;
  for (const auto& sector : sectors) {
    latest = std::max(latest, sector->latest_time);
    digits += sector->size;
  }
  const Fragments fragments(call.setup.settings, latest);

  const std::size_t rows_per_sector = call.setup.geometry.rows();
  result.rows.resize(sectors.size() * rows_per_sector);
  ProgressMeter meter(call.request.progress, digits);
  std::vector<SectorOutcome> outcomes(sectors.size());
  workspace_.executor.for_each(sectors.size(), [&](std::size_t index) {
    const SectorInput& sector = *sectors[index];
    const auto threads = static_cast<int>((workspace_.executor.threads() * sector.size - 1) / digits + 1);
    const auto rows = std::span(result.rows).subspan(index * rows_per_sector, rows_per_sector);
    start_rows(rows, sector.number);
    outcomes[index] = find_in_sector({workspace_, call, fragments, sector, threads}, rows, meter);
  });
  for (const SectorOutcome& outcome : outcomes) {
    append<Pad>(result.noisy_pads, outcome.noisy_pads);
    append<DigitState>(result.digit_states, outcome.digit_states);
    append<PeakWindow>(result.windows, outcome.windows);
    result.summary += outcome.summary;
    clock += outcome.clock;
  }
}

template <class AnyCluster>
void CpuFinder::find(const Call& call, BasicResult<AnyCluster>& result) const {
  result = {std::move(result.rows)};
  StageClock clock(call.request.stage_times);
  with_regular_input(call, [&](const Call& regular) {
    if (&regular != &call) clock.book(Stage::input_order);
    find_in_sorted(regular, result, clock);
  });
  if (!call.request.stage_times) return;
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    result.stage_times.push_back({std::string(stage_names[stage]), clock.seconds(stage)});
  }
}

template void CpuFinder::find(const Call&, BasicResult<Cluster>&) const;
template void CpuFinder::find(const Call&, BasicResult<PackedCluster>&) const;
template void CpuFinder::find(const Call&, BasicResult<TracedCluster>&) const;

}  // namespace driftline::tpc::cpu
