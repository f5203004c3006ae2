// The fit, of as many chains or tracks as there are lanes.
#if defined(DRIFTLINE_LST_CPU_FIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_LST_CPU_FIT_INL
#undef DRIFTLINE_LST_CPU_FIT_INL
#else
#define DRIFTLINE_LST_CPU_FIT_INL
#endif

#include "lst/cpu/batches-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {

/// The measurements of a vector of tasks, transposed as the fit comes to them.
struct TaskMeasurements {
  std::array<const FitTask*, lanes> tasks;

  template <template <class> class Record>
  DRIFTLINE_LANE_OP Record<Floats> gathered(const Record<float>* FitPoint::* record, int index) const {
    LanePointers<Record> pointers;
    for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = tasks[lane]->points[index].*record;
    return gather<Record>(pointers);
  }
  DRIFTLINE_LANE_OP Measurement<Floats> operator[](int index) const {
    return gathered<Measurement>(&FitPoint::measurement, index);
  }
  [[nodiscard]] DRIFTLINE_LANE_OP Surroundings<Floats> surroundings(int index) const {
    return gathered<Surroundings>(&FitPoint::surroundings, index);
  }
  [[nodiscard]] DRIFTLINE_LANE_OP Floats inner_gap() const {
    std::array<float, lanes> gaps;
    for (std::size_t lane = 0; lane < lanes; ++lane) gaps[lane] = tasks[lane]->inner_gap;
    return Floats::load(gaps.data());
  }
};

inline HWY_FLATTEN void fit(std::span<const FitTask> tasks, TrackShape shape, const EventColumns& event) {
  const FitModel model = event.model;
  const Vector3<Floats> beam_spot{Floats(event.beam_spot.x), Floats(event.beam_spot.y), Floats(event.beam_spot.z)};
  for (std::size_t first = 0; first < tasks.size(); first += lanes) {
    const bool seeded = tasks[first].seed != nullptr;
    const std::size_t count = std::min(lanes, tasks.size() - first);
    TaskMeasurements own;
    LanePointers<Measurement> middles;
    LanePointers<SeedState> seeds;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const FitTask& task = tasks[first + std::min(lane, count - 1)];
      DRIFTLINE_EXPECT((task.seed != nullptr) == seeded);
      own.tasks[lane] = &task;
      middles[lane] = task.points[task.middle].measurement;
      seeds[lane] = task.seed;
    }
    SeedState<Floats> seed;
    if (seeded) seed = gather<SeedState>(seeds);
    const TrackFit<Floats> fitted =
        fit_track(own, shape, gather<Measurement>(middles), seeded ? &seed : nullptr, beam_spot, model);
    const Unpacked<Fit> fits(fitted.fit);
    for (std::size_t lane = 0; lane < count; ++lane) *own.tasks[lane]->fit = fits[lane];
    if (tasks[first].details == nullptr) continue;
    const Unpacked<FitDetails> details(fitted.details);
    for (std::size_t lane = 0; lane < count; ++lane) *own.tasks[lane]->details = details[lane];
  }
}

}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
