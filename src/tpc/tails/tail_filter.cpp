#include "tpc/tails/tail_filter.hpp"

#include <utility>

#include "core/progress_meter.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/tails/fragment_filter.hpp"

namespace driftline::tpc {
namespace {

using TracedResult = BasicResult<TracedCluster>;

/// Adds all of `part` but its rows.
void add_findings(TracedResult& whole, const TracedResult& part) {
  whole.summary += part.summary;
  append(whole.noisy_pads, part.noisy_pads);
  append(whole.digit_states, part.digit_states);
  append(whole.windows, part.windows);
  for (const StageTime& stage : part.stage_times) {
    const auto same = std::ranges::find(whole.stage_times, stage.stage, &StageTime::stage);
    same == whole.stage_times.end() ? whole.stage_times.push_back(stage) : void(same->seconds += stage.seconds);
  }
}

struct FilteredFrame {
  const Call& call;
  const Setup& behind;
  const std::function<TracedResult(const Call&)>& find;
  const CellOrder& order;
  Request request;
  Fragments fragments;

  [[nodiscard]] std::size_t place_of(std::uint8_t sector, int time) const {
    return order.lower_bound({sector, 0, 0, time});
  }

  /// The first core from `time` on that has a digit in its fragment.
  [[nodiscard]] std::optional<TimeRange> next_core(std::uint8_t sector, int time) const {
    const TimeRange own = call.own_part_of({0, fragments.end()});
    const std::size_t place = place_of(sector, std::max(time - time_reach, 0));
    if (time >= own.end || place >= place_of(sector, fragments.frame().end)) return std::nullopt;
    const TimeRange core = fragments.core_around(std::max(time, order.cell(place).time - time_reach));
    return core.begin < own.end ? std::optional(core) : std::nullopt;
  }

  [[nodiscard]] TracedResult find_in_sector(std::uint8_t sector, ProgressMeter& meter) const {
    TracedResult result{std::vector<ClusterRow<TracedCluster>>(behind.geometry.rows())};
    start_rows(std::span(result.rows), sector);
    FragmentFilter filter(call, order, fragments, sector);
    const auto known_noisy = std::ssize(filter.noisy_pads);
    for (auto core = next_core(sector, call.stretch ? call.stretch->times.begin : 0); core;
         core = next_core(sector, core->end)) {
      const Digits left = filter.filtered(*core);
      const TracedResult part = find({{.digits = left.view(), .stretch = Stretch{*core, filter.noisy_pads}},
                                      behind,
                                      request,
                                      call.exact_times_from});
      for (const auto& row : part.rows) append(result.rows[row.row].clusters, row.clusters);
      add_findings(result, part);
      meter.advance(place_of(sector, core->end) - place_of(sector, core->begin));
    }
    for (ClusterRow<TracedCluster>& row : result.rows) {
      std::ranges::sort(row.clusters, comes_before);
      merge_tail_clusters(std::move(filter.tail_clusters[row.row]), row);
    }
    result.noisy_pads.assign(filter.noisy_pads.begin() + known_noisy, filter.noisy_pads.end());
    std::ranges::sort(result.noisy_pads);
    const TimeRange late = call.own_part_of({fragments.frame().end, max_time_bin + 1});
    const std::size_t late_digits = place_of(sector, late.end) - place_of(sector, late.begin);
    result.summary += filter.summary;
    result.summary += {.digits = late_digits, .late_digits = late_digits};
    return result;
  }
};

}  // namespace

Setup setup_behind_tail_filter(Setup setup) {
  setup.settings.disable_noisy_pad_filter = true;
  return setup;
}

TracedResult find_with_tail_filter(const Call& call, const Setup& behind, const Executor& executor,
                                   const std::function<TracedResult(const Call&)>& find) {
  const CellOrder order = checked_order(call.digits, call.setup);
  Request request = call.request;
  request.progress = {};
  request.latest_time = call.latest_time();
  const FilteredFrame frame{call, behind, find, order, request, Fragments(call.setup.settings, request.latest_time)};
  std::vector<std::uint8_t> sectors;
  for (std::size_t place = 0; place < order.size(); place = frame.place_of(sectors.back(), max_time_bin + 1))
    sectors.push_back(order.cell(place).sector);

  ProgressMeter meter(call.request.progress, order.size());
  std::vector<TracedResult> parts(sectors.size());
  executor.for_each(sectors.size(), [&](std::size_t i) { parts[i] = frame.find_in_sector(sectors[i], meter); });
  TracedResult result;
  for (TracedResult& part : parts) {
    std::ranges::move(part.rows, std::back_inserter(result.rows));
    add_findings(result, part);
  }
  return result;
}

}  // namespace driftline::tpc
