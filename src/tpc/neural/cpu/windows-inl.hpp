// From the lines to the queue of peaks. A neighbouring row is only an offset within a line.
#if defined(DRIFTLINE_TPC_NEURAL_CPU_WINDOWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_CPU_WINDOWS_INL
#undef DRIFTLINE_TPC_NEURAL_CPU_WINDOWS_INL
#else
#define DRIFTLINE_TPC_NEURAL_CPU_WINDOWS_INL
#endif

#include "tpc/cpu/measure-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// Adds the batch's peaks with all but their windows.
HWY_INLINE void describe_peaks(const SweepTask& task, const DuePeaks& peaks, int time, bool is_traced,
                               PeakQueue& queue) {
  const Setup& setup = task.call.setup;
  const NeuralSettings& settings = setup.settings.neural;
  const Thresholds thresholds = setup.thresholds;
  const auto cells = peaks.shared_cells();
  Neighbourhood<Shorts, 1, 1> seen;
  DRIFTLINE_UNROLL
  for (int cell = 0; cell < 9; ++cell) {
    const auto [dp, dt] = std::pair(cell % 3 - 1, cell / 3 - 1);
    seen(dp, dt) = settings.share_charges ? cells(dp, dt).charge : peaks.charge(dp, dt);
  }
  const Shorts marks = marks_of(cells, seen, peaks.pad, peaks.pads, settings.flags_from_sharing, thresholds);
  std::optional<Profiles> profiles;
  if (!setup.neural.regressor) profiles.emplace(peaks, peaks.shared_cells(), thresholds);

  for (int half = 0; half < peaks.batch.halves(); ++half) {
    const auto chosen = peaks.is_peak(half);
    const auto put = [&, size = queue.size](int field, const Ints& values)
                         HWY_ATTR { values.append(chosen, queue[field] + size); };
    put(PeakQueue::time, time);
    put(PeakQueue::row, half_of(peaks.row, half));
    put(PeakQueue::pad, half_of(peaks.pad, half));
    put(PeakQueue::pads, half_of(peaks.pads, half));
    put(PeakQueue::charge, half_of(peaks.charge(0, 0), half));
    put(PeakQueue::marks, half_of(marks, half));
    if (is_traced) put(PeakQueue::label_cells, label_cells_of(task, peaks.batch.cells(half)));
    if (profiles) {
      const Measurement<Ints> found = profiles->measure(peaks, half, time, task.call.exact_times_from, thresholds);
      put(PeakQueue::has_centre, where(found.accepted, Ints(1), Ints(0)));
      const ClusterFields fields = fields_of(found, half_of(peaks.row, half), task.core().begin);
      for (int field = 0; field < std::ssize(fields); ++field) put(PeakQueue::centre + field, fields[field]);
    }
    queue.size += static_cast<int>(count_true(chosen));
  }
}

/// Gathers the windows of the peaks from `first` to the queue's end, which are at most a batch.
class WindowGatherer {
 public:
  HWY_INLINE WindowGatherer(const SweepTask& task, int time, PeakQueue& queue, int first)
      : task_(task),
        shape_(task.call.setup.neural.shape),
        queue_(queue),
        first_(first),
        time_(time),
        out_(queue[PeakQueue::fields] + first),
        stride_(queue.stride()) {}

  /// `Pads` is the window's, if that is fixed when compiling, and else 0.
  template <int Pads>
  HWY_INLINE void gather(ReadAhead& ahead) {
    const int pads = Pads > 0 ? Pads : shape_.pads;
    const Lines& lines = task_.scratch.lines;
    const bool shares = task_.call.setup.settings.neural.share_charges;
    for (int row = 0; row < shape_.rows; ++row) {
      ahead();
      aim_at(row, pads / 2);
      const Batch batch(cells_, Batch::size);
      for (int dt = -shape_.times / 2; dt <= shape_.times / 2; ++dt) {
        const bool is_in_frame = time_ + dt >= 0 && time_ + dt <= task_.fragments.last_time_bin();
        if (!is_in_frame) sees_boundary_ = 1;
        const Shorts row_pads = is_in_frame ? row_pads_ : Shorts(0);
        const int ago = lines.lags.clusters - dt;
        for (int first = 0; first < pads; first += 8) {
          auto cells = batch.line(lines.cells[ago] - slack + first);
          if (Pads == 0 && shares)
            share_out(cells, batch.line(lines.claims[ago - Lags::newest_claims] - slack + first));
          DRIFTLINE_UNROLL
          for (int k = 0; k < 8; ++k) {
            if (first + k >= pads) break;
            using Unsigned = Lanes<std::uint16_t>;
            add(where(same_bits<Unsigned>(first_pad_ + (first + k)) < same_bits<Unsigned>(row_pads),
                      charge_in(cells[k]), 0));
          }
        }
      }
    }
    if (has_even_) add(0);
    for (const int half : {0, 1}) {
      half_of(sees_boundary_, half).store(queue_[PeakQueue::sees_boundary] + first_ + Batch::start_of(half));
      half_of(flags_of(total_ == -1), half).store(queue_[PeakQueue::is_heavy] + first_ + Batch::start_of(half));
    }
  }

 private:
  /// At each window's first cell in that row. The cells count from a line's slack, so that none is negative.
  HWY_INLINE void aim_at(int row, int reach) {
    const RowInWindow* rows = task_.scratch.neural.rows.data() + row;
    const int count = queue_.size - first_;
    std::int32_t fields[3][Batch::size] = {};
    const std::int32_t* own_rows = queue_[PeakQueue::row] + first_;
    for (int peak = 0; peak < count; ++peak) {
      const RowInWindow other = rows[std::ptrdiff_t{own_rows[peak]} * shape_.rows];
      fields[0][peak] = other.first_cell;
      fields[1][peak] = other.shift;
      fields[2][peak] = other.pads;
    }
    Ints first_pads[2];
    Ints pads[2];
    DRIFTLINE_UNROLL
    for (const int half : {0, 1}) {
      const int lane = half * Batch::half_size;
      pads[half] = Ints::load(fields[2] + lane);
      const Ints first_pad = Ints::load(queue_[PeakQueue::pad] + first_ + lane) + Ints::load(fields[1] + lane) - reach;
      // A window that misses the row altogether may as well be just beside it.
      first_pads[half] = minimum(maximum(first_pad, -2 * reach - 1), pads[half]);
      (Ints::load(fields[0] + lane) + first_pads[half] + slack).store(cells_ + lane);
    }
    first_pad_ = joined(first_pads[0] & 0xFFFF, first_pads[1]);
    row_pads_ = joined(pads[0], pads[1]);
    sees_boundary_ = where(first_pad_ < 0 || first_pad_ + 2 * reach >= row_pads_, 1, sees_boundary_);
  }

  static HWY_INLINE void share_out(std::array<Shorts, 8>& cells, const std::array<Shorts, 8>& pairs) {
    DRIFTLINE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const Shorts claims = claims_at(pairs, k);
      cells[k] =
          divide_among(charge_in(cells[k]), sharers_of(bits_above(claims, near_claim_shift), claims & far_claim_mask))
          << mark_bits;
    }
  }

  HWY_INLINE void add(const Shorts& charge) {
    static_assert(UINT16_MAX <= nn::safe_input_total);
    const hn::RebindToUnsigned<Shorts::Tag> tag;
    total_ = hn::BitCast(Shorts::Tag{}, hn::SaturatedAdd(hn::BitCast(tag, total_.raw), hn::BitCast(tag, charge.raw)));
    if (has_even_) {
      same_bits<Ints>(Shorts(hn::OddEven(same_bits<Shorts>(same_bits<Ints>(charge) << 16).raw, even_.raw))).store(out_);
      same_bits<Ints>(Shorts(hn::OddEven(charge.raw, same_bits<Shorts>(half_of(even_, 1)).raw)))
          .store(out_ + Batch::half_size);
      out_ += stride_;
    }
    even_ = charge;
    has_even_ = !has_even_;
  }

  const SweepTask& task_;
  const WindowShape shape_;
  PeakQueue& queue_;
  int first_;
  int time_;
  std::int32_t* out_;
  std::ptrdiff_t stride_;
  std::int32_t cells_[Batch::size];
  Shorts first_pad_;
  Shorts row_pads_;
  Shorts sees_boundary_ = 0;
  Shorts total_ = 0;  ///< It stops at the largest number.
  Shorts even_ = 0;   ///< The first cell of a pair, while it waits for the second.
  bool has_even_ = false;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
