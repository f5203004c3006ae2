#include "tpc/cpu/cpu_finder.hpp"

#include <algorithm>

#include "driftline/tpc/raw_walk.hpp"
#include "tpc/cell_order.hpp"
#include "tpc/digit_checks.hpp"

namespace driftline::tpc::cpu {
namespace {

template <class T>
void append(std::vector<T>& to, std::span<const T> from) {
  to.insert(to.end(), from.begin(), from.end());
}

/// A cluster's centre lies up to two time bins from its peak, so neighbouring tiles interleave a little.
template <class Record>
void mend_seam(std::vector<Record>& clusters, std::size_t seam) {
  const auto middle = clusters.begin() + static_cast<std::ptrdiff_t>(seam);
  if (seam == 0 || middle == clusters.end() || !comes_before(*middle, *(middle - 1))) return;
  auto first = middle - 1;
  while (first != clusters.begin() && comes_before(*middle, *(first - 1))) --first;
  std::inplace_merge(first, middle, std::lower_bound(middle, clusters.end(), *(middle - 1), comes_before),
                     comes_before);
}

/// Threads meet faults in no fixed order, so the one to report is found by a plain walk.
void refuse_first_bad_page(const PageView& pages) {
  for (const raw::PageIndex::Stream& stream : pages.index->streams)
    raw::walk_pages(stream, pages.bytes_of, [](const auto&) {});
}

}  // namespace

struct CpuFinder::SectorOutcome {
  std::vector<Pad> noisy_pads;
  std::vector<DigitState> digit_states;
  std::vector<PeakWindow> windows;
  Summary summary;
  StageClock clock;
};

template <class Record>
CpuFinder::SectorOutcome CpuFinder::find_in_sector(const SectorJob& job, std::span<ClusterRow<Record>> rows,
                                                   ProgressMeter& meter) const {
  const std::size_t late = job.sector.count_late(job);
  SectorOutcome outcome{.summary = {.digits = late, .late_digits = late},
                        .clock = StageClock(job.job.request.stage_times)};
  meter.advance(outcome.summary.late_digits);

  const NoisyPads noisy = find_noisy_pads(job, outcome.clock);
  outcome.noisy_pads = noisy.list(job.sector.number);

  const TimeRange times = job.job.own_part_of(job.fragments.frame());
  const auto next_tile =
      job.sector.plan(job, times, [&](int time) { return std::min(noisy.next_change_after(time), times.end); });
  std::vector<typename Pool<TileClusters<Record>>::Lease> slots;
  while (slots.size() < job.slots()) slots.push_back(std::get<Pool<TileClusters<Record>>>(tile_pools_).borrow());
  const auto collect = [&](const TileClusters<Record>& tile) {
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
                           .work = [&](std::size_t slot) { cluster_tile(job, noisy, *slots[slot]); },
                           .finish = [&](std::size_t slot) { collect(*slots[slot]); }});
  if (outcome.summary.wrapped_clusters > 0) {
    workspace_.executor.for_each(rows.size(),
                                 [&](std::size_t row) { std::ranges::sort(rows[row].clusters, comes_before); });
  }
  return outcome;
}

template <class Record>
void CpuFinder::find_in_sorted(const Job& job, BasicResult<Record>& result, StageClock& clock) const {
  const SectorInputs sectors = job.pages ? sectors_of(*job.pages) : sectors_of(job.digits, job.setup.geometry);
  int latest = std::clamp(job.request.latest_time, 0, max_time_bin);
  std::size_t digits = 0;
  for (const auto& sector : sectors) {
    latest = std::max(latest, sector->latest_time);
    digits += sector->size;
  }
  const Fragments fragments(job.setup.settings, latest);

  const std::size_t rows_per_sector = job.setup.geometry.rows();
  result.rows.resize(sectors.size() * rows_per_sector);
  for (std::size_t index = 0; index < result.rows.size(); ++index) {
    ClusterRow<Record>& row = result.rows[index];
    row = {sectors[index / rows_per_sector]->number, static_cast<std::uint16_t>(index % rows_per_sector),
           std::move(row.clusters)};
    row.clusters.clear();
  }

  ProgressMeter meter(job.request.progress, digits);
  std::vector<SectorOutcome> outcomes(sectors.size());
  workspace_.executor.for_each(sectors.size(), [&](std::size_t index) {
    const SectorInput& sector = *sectors[index];
    const auto threads = static_cast<int>((workspace_.executor.threads() * sector.size - 1) / digits + 1);
    outcomes[index] = find_in_sector({workspace_, job, fragments, sector, threads},
                                     std::span(result.rows).subspan(index * rows_per_sector, rows_per_sector), meter);
  });
  for (const SectorOutcome& outcome : outcomes) {
    append<Pad>(result.noisy_pads, outcome.noisy_pads);
    append<DigitState>(result.digit_states, outcome.digit_states);
    append<PeakWindow>(result.windows, outcome.windows);
    result.summary += outcome.summary;
    clock += outcome.clock;
  }
}

template <class Record>
void CpuFinder::find(const Job& job, BasicResult<Record>& result) const {
  result = {std::move(result.rows)};
  StageClock clock(job.request.stage_times);
  try {
    find_in_sorted(job, result, clock);
  } catch (const raw::PageError&) {
    refuse_first_bad_page(*job.pages);
    throw;
  } catch (const IrregularDigits&) {
    require_valid_digits(job.digits, job.setup);
    const Digits sorted = [&] {
      const CellOrder order(job.digits);
      require_distinct_cells(job.digits, order, job.setup);
      return order.sorted_digits();
    }();
    clock.book(Stage::input_order);
    find_in_sorted({{.digits = sorted.view(), .stretch = job.stretch}, job.setup, job.request, job.exact_times_from},
                   result, clock);
  }
  if (!job.request.stage_times) return;
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    result.stage_times.push_back({std::string(stage_names[stage]), clock.seconds(stage)});
  }
}

template void CpuFinder::find(const Job&, BasicResult<Cluster>&) const;
template void CpuFinder::find(const Job&, BasicResult<PackedCluster>&) const;
template void CpuFinder::find(const Job&, BasicResult<TracedCluster>&) const;

}  // namespace driftline::tpc::cpu
