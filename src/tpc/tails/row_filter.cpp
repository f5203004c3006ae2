#include "tpc/tails/row_filter.hpp"

#include <map>
#include <optional>
#include <utility>

namespace driftline::tpc {
namespace {

/// The start of each tail, by its pad and by the end of the step that triggered it.
using TailStarts = std::map<std::pair<int, int>, int>;

int end_of_step(int time, const TimeRange& fragment) { return time + tail_step - (time - fragment.begin) % tail_step; }

TailStarts own_triggers(std::span<const RowSample> samples, const TimeRange& fragment, const Settings& settings) {
  TailStarts starts;
  const RowSample* previous = nullptr;
  int run_start = 0;
  for (const RowSample& sample : samples) {
    if (!is_above_tail_threshold(sample.charge, settings)) continue;
    if (previous == nullptr || previous->pad != sample.pad || previous->time + 1 != sample.time)
      run_start = sample.time;
    previous = &sample;
    if (triggers_tail(sample.charge, settings))
      starts.try_emplace({sample.pad, end_of_step(sample.time, fragment)}, run_start);
  }
  return starts;
}

TailStarts spread_to_neighbours(TailStarts own, int pads) {
  TailStarts borrowed;
  for (const auto& [place, start] : own) {
    const auto [pad, step_end] = place;
    for (int near = std::max(pad - tail_pad_reach, 0); near < std::min(pad + tail_pad_reach + 1, pads); ++near) {
      int& latest = borrowed[{near, step_end}];
      latest = std::max(latest, start);
    }
  }
  own.merge(borrowed);
  return own;
}

/// `samples` are those of one pad.
std::optional<int> falling_off(std::span<const RowSample> samples, const TimeRange& times, const Settings& settings) {
  auto next = std::ranges::lower_bound(samples, times.begin, {}, &RowSample::time);
  TailLevel level;
  for (int time = times.begin; time < times.end; ++time) {
    const int charge = next != samples.end() && next->time == time ? (next++)->charge : 0;
    if (level.falls_off(charge, settings)) return time;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Tail> mark_tails(std::span<RowSample> samples, const TimeRange& fragment, int pads,
                             const Settings& settings) {
  std::ranges::sort(samples, {}, [](const RowSample& sample) { return std::pair(sample.pad, sample.time); });
  const TailStarts starts = spread_to_neighbours(own_triggers(samples, fragment, settings), pads);
  std::vector<Tail> tails;
  for (auto trigger = starts.begin(); trigger != starts.end(); ++trigger) {
    const auto [pad, step_end] = trigger->first;
    const std::span<RowSample> own = std::ranges::equal_range(samples, pad, {}, &RowSample::pad);
    const auto next = std::next(trigger);
    const bool is_last = next == starts.end() || next->first.first != pad;
    // O2 runs its last step in full, over empty time bins past the fragment.
    const TimeRange followed{step_end, is_last ? end_of_step(fragment.end - 1, fragment) : next->first.second};
    Tail tail{pad, trigger->second,
              falling_off(own, followed, settings).value_or(is_last ? fragment.end : next->second)};
    for (auto sample = std::ranges::lower_bound(own, tail.start, {}, &RowSample::time);
         sample != own.end() && sample->time < tail.end; ++sample) {
      if (!std::exchange(sample->in_tail, true)) tail.add(sample->charge);
    }
    if (tail.end > tail.start) tails.push_back(tail);
  }
  return tails;
}

}  // namespace driftline::tpc
