#pragma once

// Whether a pad is noisy shows only at the end of a fragment, but acts from its start. A fragment that is tested is
// therefore swept in the hope that none is, and once more if one was.

#include "core/progress_meter.hpp"
#include "tpc/cpu/cpu_finder.hpp"
#include "tpc/cpu/noisy_pads.hpp"
#include "tpc/cpu/sector_input.hpp"
#include "tpc/noisy_pads.hpp"

namespace driftline::tpc::cpu {

struct SectorOutcome {
  std::vector<Pad> noisy_pads;
  std::vector<DigitState> digit_states;
  std::vector<PeakWindow> windows;
  Summary summary;
  StageClock clock;
};

/// One sector's part of a call.
struct SectorCall {
  const Workspace& workspace;
  const Call& whole;
  const Fragments& fragments;
  const SectorInput& sector;
  int threads;  ///< Its share of them.
  ProgressMeter& meter;
};

template <class AnyCluster>
class SectorFinder {
 public:
  /// `rows` are empty.
  SectorFinder(const SectorCall& call, std::span<ClusterRow<AnyCluster>> rows)
      : call_(call), rows_(rows), noisy_(call.whole, call.workspace.layout, call.sector.source.sector) {}

  SectorOutcome find() && {
    const std::size_t late = call_.sector.count_late(call_.whole, call_.fragments.frame());
    outcome_ = {.summary = {.digits = late, .late_digits = late}, .clock = StageClock(call_.whole.request.stage_times)};
    call_.meter.advance(late);

    TimeRange left = call_.whole.own_part_of(call_.fragments.frame());
    const TimeRange tested = left.shared_with(tested_times(call_.fragments, call_.whole.setup.settings));
    while (const auto next = call_.sector.first_leg({left.begin, tested.end}, 1, 1, 1)) {
      const TimeRange core = call_.fragments.core_around(next->times.begin);
      sweep_fragment(core, core.shared_with(left));
      left.begin = core.end;
    }
    left.begin = std::max(left.begin, tested.end);
    for (Legs legs; !(legs = plan(left, call_.threads, Leg::longest)).empty();) {
      sweep(legs, false, true);
      keep(legs);
    }
    if (outcome_.summary.wrapped_clusters > 0)
      for_each_row([&](std::size_t row) { std::ranges::sort(rows_[row].clusters, comes_before); });
    outcome_.noisy_pads = noisy_.found();
    return std::move(outcome_);
  }

 private:
  struct Swept {
    LegOutcome outcome;
    std::optional<typename Pool<SpareRows<AnyCluster>>::Lease> rows;  ///< Unless it wrote into the result.
    std::size_t clusters = 0;
  };
  using Legs = std::vector<Swept>;

  /// The clusters bound the spare rows, as far as those so far foretell them, and the digits the wait for progress.
  [[nodiscard]] std::size_t digits_per_leg() const {
    constexpr std::size_t most_digits = 4'000'000;
    constexpr std::size_t most_clusters = 250'000;
    if (call_.threads == 1) return most_digits;
    return std::clamp(most_clusters * swept_digits_ / (found_clusters_ + 1), most_clusters, most_digits);
  }

  /// Up to `count` of about equal work, which it takes off `left`.
  Legs plan(TimeRange& left, int count, int longest) const {
    Legs legs;
    for (; count > 0; --count) {
      const std::optional<Leg> leg = call_.sector.first_leg(left, longest, count, digits_per_leg());
      if (!leg) break;
      legs.push_back({{.leg = *leg}});
      left.begin = leg->times.end;
    }
    return legs;
  }

  void sweep_fragment(const TimeRange& core, TimeRange left) {
    // The result can be rewound only while it is empty.
    const bool is_first = std::exchange(is_empty_, false);
    Legs all;
    for (Legs legs; !(legs = plan(left, call_.threads, Leg::longest_watched)).empty();) {
      sweep(legs, true, is_first && all.empty());
      for (Swept& leg : legs) {
        noisy_.watch(leg.outcome);
        leg.outcome.activity = {};
        all.push_back(std::move(leg));
      }
    }
    if (noisy_.judge(core)) {
      if (is_first) start_rows(rows_, call_.sector.source.sector);
      sweep(all, false, true);
    }
    keep(all);
  }

  void sweep(Legs& legs, bool watches_pads, bool first_is_final) {
    const Workspace& workspace = call_.workspace;
    workspace.executor.for_each(legs.size(), [&](std::size_t index) {
      Swept& own = legs[index];
      StageClock clock(call_.whole.request.stage_times);
      own.outcome = {.leg = own.outcome.leg, .clock = clock += own.outcome.clock};
      own.rows.reset();
      std::span rows = rows_;
      if (index > 0 || !first_is_final) {
        SpareRows<AnyCluster>& spare =
            *own.rows.emplace(std::get<Pool<SpareRows<AnyCluster>>>(workspace.spare_rows).borrow());
        spare.resize(rows_.size());
        start_rows(rows = spare, 0);
      }
      RowWriter<AnyCluster> writer(rows, own.outcome.summary);
      const auto scratch = workspace.scratch.borrow();
      workspace.kernels.sweep({call_.whole, workspace.layout, call_.fragments, call_.sector.source, noisy_.cells(),
                               watches_pads, *scratch, writer, own.outcome});
      own.clusters = writer.finish();
    });
    for (const Swept& leg : legs) {
      swept_digits_ += leg.outcome.summary.digits;
      found_clusters_ += leg.clusters;
    }
  }

  void keep(const Legs& legs) {
    for (const Swept& leg : legs) {
      outcome_.summary += leg.outcome.summary;
      outcome_.clock += leg.outcome.clock;
      append(outcome_.digit_states, leg.outcome.digit_states);
      append(outcome_.windows, leg.outcome.windows);
      call_.meter.advance(leg.outcome.summary.digits);
    }
    if (legs.size() == 1 && !legs.front().rows) return;
    outcome_.clock.restart();
    for_each_row([&](std::size_t row) {
      for (const Swept& leg : legs) {
        if (!leg.rows) continue;
        const std::size_t seam = rows_[row].clusters.size();
        append(rows_[row].clusters, (**leg.rows)[row].clusters);
        if (outcome_.summary.wrapped_clusters == 0) mend_seam(rows_[row].clusters, seam);
      }
    });
    outcome_.clock.book(Stage::output);
  }

  void for_each_row(const std::function<void(std::size_t)>& work) const {
    call_.workspace.executor.for_each(rows_.size(), work);
  }

  SectorCall call_;
  std::span<ClusterRow<AnyCluster>> rows_;
  NoisyPads noisy_;
  SectorOutcome outcome_;
  bool is_empty_ = true;
  std::size_t swept_digits_ = 0;
  std::size_t found_clusters_ = 0;
};

}  // namespace driftline::tpc::cpu
