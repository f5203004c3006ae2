// From peaks to clusters, by their centres of gravity.
#if defined(DRIFTLINE_TPC_CPU_MEASURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_MEASURE_INL
#undef DRIFTLINE_TPC_CPU_MEASURE_INL
#else
#define DRIFTLINE_TPC_CPU_MEASURE_INL
#endif

#include "tpc/cpu/peaks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// Batch::line() gives the claims on two cells to a lane.
HWY_INLINE Shorts claims_at(const std::array<Shorts, 8>& pairs, int place) {
  return place % 2 == 0 ? pairs[place / 2] & 0xFF : bits_above(pairs[place / 2], 8);
}

/// The line whose clusters are due, a batch at a time.
class DuePeaks {
 public:
  HWY_INLINE DuePeaks(const SweepTask& task, int first)
      : batch(task.scratch.lines.candidates[task.scratch.lines.lags.clusters]->cells() + first,
              task.scratch.lines.candidates[task.scratch.lines.lags.clusters]->size - first),
        lines_(task.scratch.lines),
        values_(lines_.candidates[lines_.lags.clusters]->values() + first),
        window_(lines_.windows[lines_.lags.clusters - Lags::peaks]->data() +
                std::ptrdiff_t{first / Batch::size} * window_size) {
    const auto block = batch.line<LineLayout::block_bits>(task.layout.blocks());
    constexpr int in_block = (1 << LineLayout::block_bits) - 1;
    row = block[0];
    pad = block[1] + joined(batch.cells(0) & in_block, batch.cells(1) & in_block);
    pads = block[2];
  }

  [[nodiscard]] HWY_INLINE Ints::Mask is_peak(int half) const {
    return batch.counts(half) && Ints::load(values_ + Batch::start_of(half)) != 0;
  }
  [[nodiscard]] HWY_INLINE Shorts charge(int dp, int dt) const { return charge_in(kept_cell(window_, dp, dt)); }

  /// A peak touches its inner cells, so only peaks that touch them share them. An outer cell's share is
  /// right only if none touches it, which is when it counts.
  [[nodiscard]] HWY_INLINE Neighbourhood<SharedCell<Shorts>, 2, 2> shared_cells() const {
    Neighbourhood<SharedCell<Shorts>, 2, 2> cells;
    DRIFTLINE_UNROLL
    for (int dt = -2; dt <= 2; ++dt) {
      const auto pairs = batch.line(lines_.claims[lines_.lags.clusters - Lags::newest_claims - dt] - 2);
      DRIFTLINE_UNROLL
      for (int dp = -2; dp <= 2; ++dp) {
        const Shorts cell = kept_cell(window_, dp, dt);
        const Shorts claims = claims_at(pairs, dp + 2);
        const Shorts near = bits_above(claims, near_claim_shift);
        cells(dp, dt) = share(charge_in(cell), cell != 0, near, is_outer(dp, dt) ? claims & far_claim_mask : near);
      }
    }
    return cells;
  }

  Batch batch;
  Shorts row;
  Shorts pad;
  Shorts pads;

 private:
  const Lines& lines_;
  const std::int32_t* values_;
  const std::int16_t* window_;
};

/// What a batch's centres of gravity need, while it still fits 16 bits.
class Profiles {
 public:
  DRIFTLINE_LANE_OP Profiles(const DuePeaks& peaks, const Neighbourhood<SharedCell<Shorts>, 2, 2>& cells,
                             const Thresholds& thresholds) {
    const Members<Shorts> members = members_of(cells, thresholds);
    const Neighbourhood<Shorts, 2, 2>& q = members.charge;
    DRIFTLINE_UNROLL
    for (int d = -2; d <= 2; ++d) {
      // Four charges of 14 bits fit, without a sign.
      by_pad_[d + 2] = {q(d, -2) + q(d, -1) + q(d, 0) + q(d, 1), q(d, 2)};
      by_time_[d + 2] = {q(-2, d) + q(-1, d) + q(0, d) + q(1, d), q(2, d)};
    }
    peak_ = q(0, 0);
    flags_ = split_flags_of(members.split_in_pad, members.split_in_time, thresholds) |
             where(is_edge(peaks.pad, q, peaks.pads, thresholds.edge_rule), Shorts(flag::edge), Shorts(0));
  }

  [[nodiscard]] HWY_INLINE Measurement<Ints> measure(const DuePeaks& peaks, int half, int time, int exact_times_from,
                                                     const Thresholds& thresholds) const {
    Ints by_pad[5];
    Ints by_time[5];
    DRIFTLINE_UNROLL
    for (int d = 0; d < 5; ++d) {
      by_pad[d] = half_of(by_pad_[d][0], half) + half_of(by_pad_[d][1], half);
      by_time[d] = half_of(by_time_[d][0], half) + half_of(by_time_[d][1], half);
    }
    const Ints flags = half_of(flags_, half);
    const auto found = estimate_of(moments_of(by_pad, by_time), half_of(peak_, half), flags & both_split_flags,
                                   has_bit(flags, flag::edge));
    return pack(found, half_of(peaks.pad, half), Ints(time), {half_of(peaks.pads, half), exact_times_from}, thresholds);
  }

 private:
  std::array<Shorts, 2> by_pad_[5];
  std::array<Shorts, 2> by_time_[5];
  Shorts peak_;
  Shorts flags_;
};

/// The first four WaitingClusters::Fields.
using ClusterFields = std::array<Ints, 4>;

HWY_INLINE ClusterFields fields_of(const Measurement<Ints>& found, const Ints& row, int origin) {
  return {(found.time_bin - origin) * position_steps + found.time_step,
          row << WaitingClusters::packed_pad_bits | found.pad_packed, found.q_tot << 16 | found.q_max,
          found.flags << 16 | (found.sigma_pad_packed & 0xFF) << 8 | (found.sigma_time_packed & 0xFF)};
}

/// Hands the waiting clusters to the sink, in the order of their times.
class Outlet {
 public:
  HWY_INLINE explicit Outlet(const SweepTask& task)
      : is_traced(task.sink.is_traced()),
        task_(task),
        waiting_(task.scratch.clusters),
        shift_(static_cast<int>(task.call.setup.thresholds.time_shift)),
        since_(task.core().begin) {
    waiting_.size = 0;
    waiting_.origin = task.core().begin;
  }

  const bool is_traced;

  [[nodiscard]] HWY_INLINE bool is_due(int time) const { return time - since_ >= WaitingClusters::lines; }

  /// Those that follow have their peaks from `time` on.
  HWY_NOINLINE void flush(int time) {
    const Ints earliest = (since_ - shift_ - waiting_.origin - WaitingClusters::overhang) * position_steps;
    const std::int32_t* times = waiting_[WaitingClusters::time];
    std::int32_t* keys = waiting_[WaitingClusters::key];
    for (int first = 0; first < waiting_.size; first += Ints::count)
      minimum(maximum(Ints::load(times + first) - earliest, 0), WaitingClusters::keys_in_all - 1).store(keys + first);
    task_.sink.take(waiting_, waiting_.in_order());
    waiting_.size = 0;
    since_ = time;
  }

  /// Comes before add() if it is_traced.
  HWY_INLINE void trace(const Ints::Mask& chosen, const Ints& time, const Ints& pad, const Ints& label_cells,
                        const Ints& score = 0) {
    score.append(chosen, waiting_[WaitingClusters::score] + waiting_.size);
    time.append(chosen, waiting_[WaitingClusters::peak_time] + waiting_.size);
    pad.append(chosen, waiting_[WaitingClusters::peak_pad] + waiting_.size);
    label_cells.append(chosen, waiting_[WaitingClusters::label_cells] + waiting_.size);
  }

  HWY_INLINE void add(const Ints::Mask& chosen, const ClusterFields& fields) {
    const int size = waiting_.size;
    std::int32_t* const first = waiting_[WaitingClusters::time] + size;
    const std::ptrdiff_t stride = waiting_[WaitingClusters::place] - waiting_[WaitingClusters::time];
    DRIFTLINE_UNROLL
    for (std::size_t field = 0; field < fields.size(); ++field) fields[field].append(chosen, first + field * stride);
    waiting_.size = size + static_cast<int>(count_true(chosen));
    if (HWY_UNLIKELY(waiting_.size >= WaitingClusters::most)) flush(since_);
  }

 private:
  const SweepTask& task_;
  WaitingClusters& waiting_;
  int shift_;
  int since_;
};

HWY_NOINLINE inline Ints label_cells_of(const SweepTask& task, const Ints& cells) {
  std::array<std::int32_t, Ints::count> each;
  cells.store(each.data());
  for (std::int32_t& own : each)
    own = static_cast<std::int32_t>(label_cells_at(task.scratch.lines, own, task.call.setup.thresholds));
  return Ints::load(each.data());
}

HWY_NOINLINE HWY_FLATTEN inline void measure_peaks(const SweepTask& task, int time, Outlet& outlet, ReadAhead& ahead) {
  const Thresholds thresholds = task.call.setup.thresholds;
  const Lines& lines = task.scratch.lines;
  for (int first = 0, size = lines.candidates[lines.lags.clusters]->size; first < size; first += Batch::size) {
    ahead();
    const DuePeaks peaks(task, first);
    const Profiles profiles(peaks, peaks.shared_cells(), thresholds);
    ahead();
    DRIFTLINE_UNROLL
    for (const int half : {0, 1}) {
      if (half == peaks.batch.halves()) break;
      const Measurement<Ints> found = profiles.measure(peaks, half, time, task.call.exact_times_from, thresholds);
      const auto chosen = found.accepted && peaks.is_peak(half);
      if (outlet.is_traced)
        outlet.trace(chosen, time, half_of(peaks.pad, half), label_cells_of(task, peaks.batch.cells(half)));
      outlet.add(chosen, fields_of(found, half_of(peaks.row, half), task.core().begin));
    }
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
