#include "tpc/cpu/noisy_pad_scan.hpp"

#include <algorithm>

#include "tpc/noisy_pads.hpp"

namespace driftline::tpc::cpu {
namespace {

struct TileActivity {
  Tile tile;
  std::vector<std::int16_t> memory;
  StageClock clock;

  [[nodiscard]] ActivityColumns from_pad(int pad) {
    const std::size_t column = memory.size() / 5;
    std::int16_t* first = memory.data() + pad;
    return {first, first + column, first + 2 * column, first + 3 * column, first + 4 * column};
  }
};

void watch_tile(const SectorCall& call, TileActivity& activity) {
  const Geometry& geometry = call.whole.setup.geometry;
  const int lines = activity.tile.times.length();
  activity.clock = StageClock(call.whole.request.stage_times);
  activity.memory.resize(5 * (geometry.pads_per_sector() + list_slack));
  const auto scratch = call.workspace.scratch.borrow();
  call.route(activity.tile, activity.tile.times, *scratch);
  // In row order, since each row's last vector spills into the next row's columns.
  for (int row = 0; row < geometry.rows(); ++row) {
    const std::span<const Word> digits = scratch->buckets[row].words();
    scratch->image.draw(digits, lines, geometry.pads(row));
    call.workspace.kernels.watch_pads(scratch->image.view(), digits.empty() ? 0 : lines, geometry.pads(row),
                                      activity.from_pad(geometry.first_pad(row)));
    scratch->image.erase(digits, {});
  }
  activity.clock.book(Stage::noisy_pads);
}

/// Joins tiles, in time order, into the cores of their fragments and passes judgement on each core.
class FragmentJudge {
 public:
  FragmentJudge(const SectorCall& call, NoisyPads& noisy)
      : setup_(call.whole.setup), fragments_(call.fragments), noisy_(noisy) {}

  void add(TileActivity& activity) {
    const TimeRange times = activity.tile.times;
    if (!core_.contains(times.begin)) {
      judge();
      core_ = fragments_.core_around(times.begin);
      for (auto* column : {&hits_, &run_, &longest_run_, &top_charge_})
        column->assign(setup_.geometry.pads_per_sector(), 0);
    }
    if (times.begin != joined_until_) std::ranges::fill(run_, 0);
    joined_until_ = times.end;
    const ActivityColumns tile = activity.from_pad(0);
    for (std::size_t pad = 0; pad < hits_.size(); ++pad) {
      const int joined_run = run_[pad] + tile.first_run[pad];
      hits_[pad] += tile.hits[pad];
      longest_run_[pad] = std::max({longest_run_[pad], joined_run, int{tile.longest_run[pad]}});
      run_[pad] = tile.first_run[pad] == times.length() ? joined_run : tile.last_run[pad];
      top_charge_[pad] = std::max<int>(top_charge_[pad], tile.top_charge[pad]);
    }
  }

  void judge() {
    if (hits_.empty()) return;
    const Geometry& geometry = setup_.geometry;
    for (int row = 0; row < geometry.rows(); ++row) {
      for (int pad = 0; pad < geometry.pads(row); ++pad) {
        const int at = geometry.first_pad(row) + pad;
        if (is_noisy({hits_[at], longest_run_[at], top_charge_[at]}, core_, setup_.settings) &&
            !is_blind_spot(geometry, setup_.settings, row, pad)) {
          noisy_.add(row, pad, core_.begin);
        }
      }
    }
  }

 private:
  const Setup& setup_;
  const Fragments& fragments_;
  NoisyPads& noisy_;
  TimeRange core_{0, 0};
  int joined_until_ = 0;
  std::vector<int> hits_;
  std::vector<int> run_;
  std::vector<int> longest_run_;
  std::vector<int> top_charge_;
};

}  // namespace

void NoisyPads::add(int row, int pad, int time) {
  pads_.resize(geometry_.pads_per_sector(), never);
  rows_.resize(geometry_.rows(), never);
  int& since = pads_[geometry_.first_pad(row) + pad];
  if (since != never) return;
  since = time;
  rows_[row] = std::min(rows_[row], time);
  changes_.push_back(time);
}

int NoisyPads::next_change_after(int time) const {
  const auto change = std::ranges::upper_bound(changes_, time);
  return change == changes_.end() ? never : *change;
}

std::vector<Pad> NoisyPads::list(std::uint8_t sector) const {
  std::vector<Pad> pads;
  for (int row = 0; row < std::ssize(rows_); ++row) {
    for (int pad = 0; pad < geometry_.pads(row); ++pad) {
      if (is_noisy(row, pad, max_time_bin) && !is_noisy(row, pad, before_the_call))
        pads.push_back({sector, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad)});
    }
  }
  return pads;
}

NoisyPads find_noisy_pads(const SectorCall& call, StageClock& clock) {
  const Setup& setup = call.whole.setup;
  NoisyPads noisy(setup.geometry);
  if (call.whole.stretch) {
    for (const Pad& pad : call.whole.stretch->noisy) noisy.add(pad.row, pad.pad, NoisyPads::before_the_call);
  }
  const auto next_tile = call.sector.plan(call, call.whole.own_part_of(tested_times(call.fragments, setup.settings)),
                                          [&](int time) { return call.fragments.core_around(time).end; });
  FragmentJudge judge(call, noisy);
  std::vector<TileActivity> slots(call.slots());
  call.workspace.executor.run({.slots = slots.size(),
                               .start = [&](std::size_t slot) { return next_tile(slots[slot].tile); },
                               .work = [&](std::size_t slot) { watch_tile(call, slots[slot]); },
                               .finish =
                                   [&](std::size_t slot) {
                                     clock.restart();
                                     judge.add(slots[slot]);
                                     clock.book(Stage::noisy_pads);
                                     clock += slots[slot].clock;
                                   }});
  judge.judge();
  return noisy;
}

}  // namespace driftline::tpc::cpu
