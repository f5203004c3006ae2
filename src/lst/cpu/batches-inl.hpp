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

using namespace driftline::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace): the kernels are written in its
                                           // words.

inline constexpr std::size_t lanes = Floats::count;

HWY_INLINE std::uint64_t lanes_before(std::size_t left) { return (std::uint64_t{1} << std::min(left, lanes)) - 1; }

/// The records that `record_of(index)` gives for the indices from `first` on, which are held below `end`.
template <template <class> class Record, class RecordOf>
HWY_INLINE Record<Floats> gather_from(std::size_t first, std::size_t end, RecordOf record_of) {
  LanePointers<Record> pointers;
  for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &record_of(std::min(first + lane, end - 1));
  return gather<Record>(pointers);
}

/// Calls visit(lane) for each that is accepted, and is one of the `left` objects.
template <class Visit>
HWY_INLINE void for_each_lane(const Floats::Mask& accepted, std::size_t left, Visit visit) {
  for (auto bits = bits_of(accepted) & lanes_before(left); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
