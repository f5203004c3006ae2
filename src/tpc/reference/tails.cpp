#include "tpc/reference/tails.hpp"

#include <ranges>

namespace driftline::tpc {
namespace {

/// A pad's latest tail stays in the image until its next trigger, even after it has ended.
struct PadWatch {
  std::optional<int> run_start;
  std::optional<int> tail_start;
  std::optional<int> tail_end;
  TailLevel level;

  /// Returns the start of the run that holds the step's first trigger.
  std::optional<int> scan_step(const Image<int>& charges, const Position& first, const Settings& settings) {
    std::optional<int> trigger;
    for (int time = first.time; time < first.time + tail_step; ++time) {
      const int charge = neighbourhood<0, 0>(charges, {time, first.pad})(0, 0);
      run_start = is_above_tail_threshold(charge, settings) ? std::optional(run_start.value_or(time)) : std::nullopt;
      if (!trigger && triggers_tail(charge, settings)) trigger = run_start;
      if (tail_start && !tail_end && level.falls_off(charge, settings)) tail_end = time;
    }
    return trigger;
  }
};

std::optional<int> latest_nearby(const std::vector<std::optional<int>>& triggers, int pad) {
  return std::ranges::max(triggers | std::views::take(pad + tail_pad_reach + 1) |
                          std::views::drop(std::max(pad - tail_pad_reach, 0)));
}

}  // namespace

std::vector<Tail> remove_tails(Image<int>& charges, const TimeRange& fragment, int pads, const Settings& settings) {
  const Image<int> seen = cut_out(charges, fragment);
  if (std::ranges::none_of(seen, [&](const auto& cell) { return triggers_tail(cell.second, settings); })) return {};

  std::vector<Tail> tails;
  std::vector<PadWatch> watches(pads);
  const auto take_tail = [&](int pad, int end_if_open) {
    const PadWatch& watch = watches[pad];
    if (!watch.tail_start) return;
    Tail tail{pad, *watch.tail_start, watch.tail_end.value_or(end_if_open)};
    for (int time = tail.start; time < std::min(tail.end, fragment.end); ++time) {
      if (const auto cell = charges.extract({time, pad})) tail.add(cell.mapped());
    }
    if (tail.end > tail.start) tails.push_back(tail);
  };
  for (int step = fragment.begin; step < fragment.end; step += tail_step) {
    std::vector<std::optional<int>> triggers(pads);
    for (int pad = 0; pad < pads; ++pad) triggers[pad] = watches[pad].scan_step(seen, {step, pad}, settings);
    for (int pad = 0; pad < pads; ++pad) {
      const std::optional<int> start = triggers[pad] ? triggers[pad] : latest_nearby(triggers, pad);
      if (!start) continue;
      take_tail(pad, *start);
      watches[pad] = {.run_start = watches[pad].run_start, .tail_start = start};
    }
  }
  for (int pad = 0; pad < pads; ++pad) take_tail(pad, fragment.end);
  return tails;
}

}  // namespace driftline::tpc
