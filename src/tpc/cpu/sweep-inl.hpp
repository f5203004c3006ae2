// One sweep in time. Each step draws a line and moves every stage on by one, so that a sector passes through the cache
// once. The stages run over lists of cells, and empty stretches are jumped over.
#if defined(DRIFTLINE_TPC_CPU_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_SWEEP_INL
#undef DRIFTLINE_TPC_CPU_SWEEP_INL
#else
#define DRIFTLINE_TPC_CPU_SWEEP_INL
#endif

#include <optional>

#include "tpc/cpu/candidates-inl.hpp"
#include "tpc/cpu/measure-inl.hpp"
#include "tpc/cpu/page_reader-inl.hpp"
#include "tpc/neural/cpu/networks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

template <class Reader>
class Sweep {
 public:
  HWY_INLINE explicit Sweep(const SweepTask& task)
      : task_(task),
        call_(task.call),
        lines_(task.scratch.lines),
        clock_(task.outcome.clock),
        reader_(task),
        outlet_(task),
        watched_until_(task.core().begin) {
    const NeuralSettings& neural = call_.setup.settings.neural;
    const int width = task.layout.width();
    lines_.start(width, call_.is_neural() ? neural.window_times : 0, call_.is_neural() && neural.share_charges,
                 call_.is_neural() || outlet_.is_traced || call_.request.digit_states);
    for (CellList* list : {&task.scratch.digits, &task.scratch.ridges}) {
      list->make_room(width + slack);
      list->size = 0;
    }
    task.scratch.digits.cells()[-1] = 0;
    if (call_.is_neural()) networks_.emplace(task, outlet_);
    if (!task.watches_pads) return;
    Activity& activity = task.outcome.activity;
    for (auto* column :
         {&activity.hits, &activity.first_run, &activity.last_run, &activity.longest_run, &activity.top_charge})
      column->assign(width, 0);
  }

  HWY_INLINE void run() {
    const TimeRange input = task_.with_margins();
    const int end = task_.core().end + lines_.lags.clusters;
    // After so many empty lines nothing is left in the rings, and some of them have been watched.
    const int memory = std::max(lines_.candidates.depth(), lines_.cells.depth()) + lines_per_watch;
    if (reader_.next_time() < input.begin) throw IrregularDigits();
    for (int time = input.begin, quiet = memory; time < end; ++time) {
      if (quiet >= memory) {
        if (reader_.next_time() >= std::min(input.end, end)) break;
        time = reader_.next_time();
        watched_until_ = std::max(watched_until_, time);
      }
      const bool has_digits = reader_.next_time() == time && time < input.end;
      quiet = has_digits ? 0 : quiet + 1;
      step(time, has_digits);
    }
    flush(end);
    reader_.finish();
  }

 private:
  HWY_INLINE void step(int time, bool has_digits) {
    lines_.turn();
    task_.scratch.digits.size = 0;
    if (has_digits) reader_.read(time, ahead_);
    clock_.book(Stage::input);
    draw_and_find_candidates();
    if (task_.watches_pads) watch(time);

    if (lines_.candidates[Lags::peaks]->size > 0) {
      (call_.suppresses_noise() ? choose_peaks<true> : choose_peaks<false>)(lines_, call_.setup.thresholds, ahead_);
      clock_.book(Stage::noise);
    }
    share_cells();

    const int due = time - lines_.lags.clusters;
    if (!task_.core().contains(due)) return;
    if (outlet_.is_due(due)) flush(due);
    if (call_.request.digit_states) add_digit_states(task_, due);
    if (lines_.candidates[lines_.lags.clusters]->size == 0) return;
    networks_ ? networks_->take_peaks(due, ahead_) : measure_peaks(task_, due, outlet_, ahead_);
    clock_.book(networks_ ? Stage::windows : Stage::moments);
  }

  HWY_NOINLINE HWY_FLATTEN void draw_and_find_candidates() {
    CellList& digits = task_.scratch.digits;
    CellList& ridges = task_.scratch.ridges;
    end_cells_at(digits.cells() + digits.size);
    Ints(0).store(digits.values() + digits.size);
    Ints(0).store(digits.values() + digits.size + Ints::count);
    erase_newest(lines_);
    is_sorted_ ? draw_newest<false>(lines_, digits, ahead_)
               : draw_newest<Reader::may_be_sorted>(lines_, digits, ahead_);
    clock_.book(Stage::image);

    find_candidates(lines_, ridges, task_.noisy_cells, ahead_);
    const Thresholds thresholds = call_.setup.thresholds;
    if (is_sorted_ && !find_ridges_in_list(digits, thresholds, ridges)) {
      // From now on the drawing looks out for digits that share a cell.
      is_sorted_ = false;
      erase_newest(lines_);
      draw_newest<true>(lines_, digits, ahead_);
    }
    if (!is_sorted_) find_ridges_in_line(digits, lines_.cells[0], thresholds, ridges);
    clock_.book(Stage::peaks);
  }

  HWY_INLINE void watch(int time) {
    const int count = time + 1 - watched_until_;
    if (!task_.core().contains(time) || (count < lines_per_watch && time + 1 < task_.core().end)) return;
    watch_pads(lines_, count, watched_until_ - task_.core().begin, task_.outcome.activity);
    watched_until_ = time + 1;
    clock_.book(Stage::noisy_pads);
  }

  HWY_NOINLINE HWY_FLATTEN void share_cells() {
    erase_newest_claims(lines_);
    if (task_.noisy_cells != nullptr) darken_noisy_pads(*lines_.candidates[Lags::peaks], task_.noisy_cells);
    add_claims(lines_, ahead_);
    clock_.book(Stage::sharing);
  }

  HWY_INLINE void flush(int time) {
    if (networks_ && (time >= task_.core().end || !networks_->waits_for_batches())) networks_->drain();
    outlet_.flush(time);
    clock_.book(Stage::output);
  }

  const SweepTask& task_;
  const Call& call_;
  Lines& lines_;
  StageClock& clock_;
  Reader reader_;
  ReadAhead ahead_;
  Outlet outlet_;
  std::optional<NetworkStages> networks_;
  bool is_sorted_ = Reader::may_be_sorted;
  int watched_until_;
};

inline void sweep(const SweepTask& task) {
  task.outcome.clock.restart();
  task.call.pages != nullptr ? Sweep<PageReader>(task).run() : Sweep<DigitReader>(task).run();
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
