// Objects a vector at a time. A last vector is filled up by repeating the last object.
#if defined(DRIFTLINE_LST_CPU_BATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_LST_CPU_BATCHES_INL
#undef DRIFTLINE_LST_CPU_BATCHES_INL
#else
#define DRIFTLINE_LST_CPU_BATCHES_INL
#endif

#include "core/transpose-inl.hpp"
#include "lst/cpu/kernel_table.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {

using namespace driftline::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

inline constexpr std::size_t lanes = Floats::count;

/// The records that `record_of(index)` gives for the indices from `first` on, which are held below `end`.
template <template <class> class Record, class RecordOf>
HWY_INLINE Record<Floats> gather_from(std::size_t first, std::size_t end, RecordOf record_of) {
  LanePointers<Record> pointers;
  for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &record_of(std::min(first + lane, end - 1));
  return gather<Record>(pointers);
}

/// The lanes that pass, and hold one of the `left` objects.
HWY_INLINE AllLanes::Set passing(const Floats::Mask& passes, std::size_t left) {
  return AllLanes::set_of(passes) & AllLanes::Set::first(static_cast<int>(std::min(left, lanes)));
}

}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
