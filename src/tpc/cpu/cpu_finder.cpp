#include "tpc/cpu/cpu_finder.hpp"

#include <algorithm>

#include "tpc/cpu/sector_finder.hpp"

namespace driftline::tpc::cpu {
namespace {

SectorInputs sectors_in(const Call& call, const LineLayout& layout) {
  if (call.pages) return sectors_of(*call.pages, layout);
  if (!call.o2_sectors.empty()) return sectors_of(call.o2_sectors, call.setup.geometry);
  return sectors_of(call.digits, call.setup.geometry);
}

}  // namespace

template <class AnyCluster>
void CpuFinder::find_in_sorted(const Call& call, BasicResult<AnyCluster>& result, StageClock& clock) const {
  const SectorInputs sectors = sectors_in(call, workspace_.layout);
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
    const auto threads = static_cast<int>((workspace_.executor.threads_here() * sector.size - 1) / digits + 1);
    const auto rows = std::span(result.rows).subspan(index * rows_per_sector, rows_per_sector);
    start_rows(rows, sector.source.sector);
    outcomes[index] = SectorFinder<AnyCluster>({workspace_, call, fragments, sector, threads, meter}, rows).find();
  });
  for (const SectorOutcome& outcome : outcomes) {
    append(result.noisy_pads, outcome.noisy_pads);
    append(result.digit_states, outcome.digit_states);
    append(result.windows, outcome.windows);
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
