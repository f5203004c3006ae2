// Peaks wait for the classifier, and if need be for their regressor, until they fill its lanes or its batch.
#if defined(DRIFTLINE_TPC_NEURAL_CPU_NETWORKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_CPU_NETWORKS_INL
#undef DRIFTLINE_TPC_NEURAL_CPU_NETWORKS_INL
#else
#define DRIFTLINE_TPC_NEURAL_CPU_NETWORKS_INL
#endif

#include "tpc/neural/cpu/fused-inl.hpp"
#include "tpc/neural/cpu/tensor-inl.hpp"
#include "tpc/neural/cpu/windows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

class NetworkStages {
 public:
  DRIFTLINE_LANE_OP NetworkStages(const SweepTask& task, Outlet& outlet)
      : task_(task),
        neural_(task.call.setup.neural),
        scratch_(task.scratch.neural),
        summary_(task.outcome.summary),
        outlet_(outlet) {
    const std::array networks{&neural_.classifier, &neural_.regressor, &neural_.pair_regressor};
    std::size_t outputs = 0;
    for (std::size_t stage = 0; stage < networks.size(); ++stage) {
      const std::optional<ReadyNetwork>& network = *networks[stage];
      const bool has_runner = network && network->runner;
      PeakQueue& queue = scratch_.queues[stage];
      queue.start(has_runner ? static_cast<int>(network->runner->shape().batch) : samples_at_once,
                  neural_.shape.cells());
      // A regressor may also work in the classifier's queue.
      const std::ptrdiff_t stride = std::max(queue.stride(), scratch_.queues[0].stride());
      if (network) outputs = std::max<std::size_t>(outputs, network->outputs * stride);
      waits_for_batches_ = waits_for_batches_ || has_runner;
    }
    scratch_.scores.resize(outputs);
    scratch_.outputs.resize(outputs);
    if (scratch_.rows.empty()) scratch_.rows = rows_in_windows(task.call.setup, task.layout);
  }

  /// A runner's batches are dear, and better filled than drained early.
  [[nodiscard]] HWY_INLINE bool waits_for_batches() const { return waits_for_batches_; }

  /// Those of the line whose clusters are due.
  HWY_NOINLINE HWY_FLATTEN void take_peaks(int time, ReadAhead& ahead) {
    const Lines& lines = task_.scratch.lines;
    PeakQueue& queue = scratch_.queues[0];
    const bool is_usual = neural_.shape.pads == usual_pads && !task_.call.setup.settings.neural.share_charges;
    for (int first = 0, size = lines.candidates[lines.lags.clusters]->size; first < size; first += Batch::size) {
      const int before = queue.size;
      describe_peaks(task_, DuePeaks(task_, first), time, outlet_.is_traced, queue);
      WindowGatherer windows(task_, time, queue, before);
      is_usual ? windows.gather<usual_pads>(ahead) : windows.gather<0>(ahead);
      if (queue.size >= queue.batch) classify(whole_batches_of(queue));
    }
  }

  HWY_INLINE void drain() {
    classify(scratch_.queues[0].size);
    for (const int members : {1, 2}) regress(members, scratch_.queues[members].size);
  }

 private:
  static constexpr int usual_pads = 5;  ///< Of the shipped networks' window.

  /// The outputs of one vector of peaks. The lanes that do not count are zero.
  struct OutputLanes {
    const float* first;
    std::ptrdiff_t stride;
    Ints::Mask counts;

    DRIFTLINE_LANE_OP Floats operator[](int output) const {
      return where(counts, Floats::load(first + output * stride), 0);
    }
  };

  static HWY_INLINE int whole_batches_of(const PeakQueue& queue) { return queue.size / queue.batch * queue.batch; }

  static HWY_INLINE void drop_first(PeakQueue& queue, int count) {
    const int left = queue.size -= count;
    const std::ptrdiff_t stride = queue.stride();
    for (int first = 0; first < left; first += Ints::count) {
      std::int32_t* at = queue[0] + first;
      for (int column = queue.columns(); column > 0; --column, at += stride) Ints::load(at + count).store(at);
    }
  }

  [[nodiscard]] HWY_INLINE InferenceTask first_of(const PeakQueue& queue, int count, int members = 0) const {
    return {task_.call.setup,     queue,  count, task_.source.sector, task_.fragments.last_time_bin(),
            scratch_.rows.data(), members};
  }

  HWY_INLINE void run(const ReadyNetwork& network, const InferenceTask& peaks, float* outputs) {
    network.fused ? run_fused(*network.fused, network.outputs, peaks, scratch_, outputs)
                  : run_in_floats(*network.runner, peaks, write_charges, scratch_, outputs);
  }

  HWY_NOINLINE HWY_FLATTEN void classify(int count) {
    if (count == 0) return;
    task_.outcome.clock.book(Stage::windows);
    PeakQueue& queue = scratch_.queues[0];
    if (task_.call.request.windows) add_windows(first_of(queue, count), write_charges, task_.outcome.windows);
    if (neural_.classifier) run(*neural_.classifier, first_of(queue, count), scratch_.scores.data());
    std::size_t singles = 0;
    for (int first = 0; first < count; first += Ints::count) {
      const auto counts = Ints::counting_from(first) < count;
      Ints decision = 1;
      if (neural_.classifier) {
        const OutputLanes scores{scratch_.scores.data() + first, queue.stride(), counts};
        decision = decide<Ints>(scores, neural_.classifier->outputs, neural_.cut);
        if (outlet_.is_traced)
          bits_in(class_score(scores, neural_.classifier->outputs, neural_.cut)).store(queue[PeakQueue::score] + first);
      }
      summary_.non_finite_outputs += count_true(counts && decision == undecided);
      summary_.rejected_peaks += count_true(counts && decision == 0);
      summary_.double_peaks += count_true(counts && decision == 2);
      if (!neural_.regressor) {
        const auto field = [&](int which) HWY_ATTR { return Ints::load(queue[which] + first); };
        emit(queue, first, counts && decision > 0 && field(PeakQueue::has_centre) != 0,
             {field(PeakQueue::centre), field(PeakQueue::centre + 1), field(PeakQueue::centre + 2),
              field(PeakQueue::centre + 3)});
        continue;
      }
      decision.store_first(queue[PeakQueue::decision] + first, count - first);
      singles += count_true(are_wanted(first_of(queue, count, 1), first));
    }
    if (neural_.regressor) {
      // Where nearly all peaks go on, a fused network wastes less on the others than copying the windows would cost.
      const bool stay = neural_.regressor->fused && 4 * singles >= 3 * static_cast<std::size_t>(count);
      if (stay) measure(*neural_.regressor, 1, queue, count);
      for (int first = 0; first < count; first += Ints::count) {
        for (int members = stay ? 2 : 1; members <= 2; ++members)
          pass_on(queue, first, are_wanted(first_of(queue, count, members), first), members);
      }
    }
    drop_first(queue, count);
    task_.outcome.clock.book(Stage::networks);
  }

  HWY_INLINE void pass_on(const PeakQueue& from, int first, const Ints::Mask& chosen, int members) {
    if (!any(chosen)) return;
    PeakQueue& to = scratch_.queues[members];
    const std::int32_t* source = from[0] + first;
    std::int32_t* target = to[0] + to.size;
    const auto [source_stride, target_stride] = std::pair(from.stride(), to.stride());
    const auto copy = [&](int begin, int end) HWY_ATTR {
      for (int column = begin; column < end; ++column)
        Ints::load(source + column * source_stride).append(chosen, target + column * target_stride);
    };
    copy(PeakQueue::time, PeakQueue::has_centre);
    copy(PeakQueue::fields, from.columns());
    to.size += static_cast<int>(count_true(chosen));
    if (to.size >= to.batch) regress(members, whole_batches_of(to));
  }

  HWY_INLINE void regress(int members, int count) {
    const std::optional<ReadyNetwork>& network = members == 1 ? neural_.regressor : neural_.pair_regressor;
    if (count == 0 || !network) return;
    measure(*network, members, scratch_.queues[members], count);
    drop_first(scratch_.queues[members], count);
    task_.outcome.clock.book(Stage::networks);
  }

  HWY_NOINLINE HWY_FLATTEN void measure(const ReadyNetwork& network, int members, const PeakQueue& queue, int count) {
    const Thresholds thresholds = task_.call.setup.thresholds;
    const InferenceTask peaks = first_of(queue, count, members);
    run(network, peaks, scratch_.outputs.data());
    for (int first = 0; first < count; first += Ints::count) {
      const auto counts = are_wanted(peaks, first);
      const auto field = [&](PeakQueue::Field which) HWY_ATTR { return Ints::load(queue[which] + first); };
      const Ints marks = marks_for(field(PeakQueue::marks), field(PeakQueue::decision), members);
      for (int member = 0; member < members; ++member) {
        const auto raw = regressed_from<Floats>(OutputLanes{scratch_.outputs.data() + first, queue.stride(), counts},
                                                member, members);
        const auto finite = is_finite(raw);
        const auto safe = [&](const Floats& value) HWY_ATTR { return where(finite, value, 0); };
        const Regressed<Floats> outputs{safe(raw.pad), safe(raw.time), safe(raw.sigma_pad), safe(raw.sigma_time),
                                        safe(raw.charge_ratio)};
        const Measurement<Ints> found =
            place<Ints>(outputs, field(PeakQueue::pad), field(PeakQueue::time), field(PeakQueue::charge), marks,
                        {field(PeakQueue::pads), task_.call.exact_times_from}, thresholds);
        summary_.non_finite_outputs += count_true(!finite);
        emit(queue, first, counts && finite && found.accepted,
             fields_of(found, field(PeakQueue::row), task_.core().begin));
      }
    }
  }

  HWY_INLINE void emit(const PeakQueue& queue, int first, const Ints::Mask& chosen, const ClusterFields& fields) {
    const auto field = [&](PeakQueue::Field which) HWY_ATTR { return Ints::load(queue[which] + first); };
    if (outlet_.is_traced)
      outlet_.trace(chosen, field(PeakQueue::time), field(PeakQueue::pad), field(PeakQueue::label_cells),
                    field(PeakQueue::score));
    outlet_.add(chosen, fields);
  }

  const SweepTask& task_;
  const NeuralSetup& neural_;
  NeuralScratch& scratch_;
  Summary& summary_;
  Outlet& outlet_;
  bool waits_for_batches_ = false;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
