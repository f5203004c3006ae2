#pragma once

#include <algorithm>

#include "driftline/tpc/settings.hpp"
#include "tpc/rules/neighbourhood.hpp"

namespace driftline::tpc {

/// The time bins from `begin` up to, but without, `end`.
struct TimeRange {
  int begin;
  int end;

  [[nodiscard]] DRIFTLINE_RULE int length() const { return end - begin; }
  [[nodiscard]] DRIFTLINE_RULE bool contains(int time) const { return time >= begin && time < end; }
  [[nodiscard]] TimeRange with_margins(int margin) const { return {begin - margin, end + margin}; }
  [[nodiscard]] TimeRange shared_with(const TimeRange& other) const {
    const int first = std::max(begin, other.begin);
    return {first, std::max(first, std::min(end, other.end))};
  }
};

/// O2 cuts a frame into overlapping fragments, whose cores tile it. Only the test for noisy pads and the tail
/// filter can tell.
class Fragments {
 public:
  Fragments(const Settings& settings, int latest_digit)
      : step_(settings.fragment_length - 2 * time_reach),
        last_time_bin_(settings.last_time_bin < 0 ? latest_digit : settings.last_time_bin),
        end_(std::max(last_time_bin_, settings.fragment_length) + 1),
        last_((end_ - settings.fragment_length - 1) / step_ + 1),
        cut_end_(settings.cut_time_bin > 0 ? std::min(end_, settings.cut_time_bin + 1) : end_) {}

  /// The times whose digits are used.
  [[nodiscard]] TimeRange frame() const { return {0, cut_end_}; }
  /// Of the last fragment. A cut leaves the fragments as they are.
  [[nodiscard]] int end() const { return end_; }
  /// To a network later bins are outside, even those of a frame that was lengthened to one fragment.
  [[nodiscard]] int last_time_bin() const { return last_time_bin_; }

  [[nodiscard]] TimeRange core_around(int time) const {
    const int index = std::clamp((time - time_reach) / step_, 0, last_);
    return {index == 0 ? 0 : index * step_ + time_reach, index == last_ ? end_ : (index + 1) * step_ + time_reach};
  }
  [[nodiscard]] TimeRange with_overlap(const TimeRange& core) const {
    return core.with_margins(time_reach).shared_with({0, end_});
  }

 private:
  int step_;
  int last_time_bin_;
  int end_;
  int last_;
  int cut_end_;
};

}  // namespace driftline::tpc
