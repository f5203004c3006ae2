// The rules, a vector of objects at a time.
#include "core/dispatch.hpp"
#include "lst/cpu/kernel_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lst/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "lst/cpu/fit-inl.hpp"
#include "lst/cpu/hits-inl.hpp"
#include "lst/cpu/segments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {
namespace {

/// The range must be whole vectors, or reach to the end.
template <class Work, class Id>
HWY_FLATTEN void in_vectors(const Work& given, Range<Id> range) {
  const Work work = given;
  for (Id first = range.first; first < range.stop; first = first + lanes) work.template operator()<AllLanes>(first);
}

HWY_FLATTEN std::size_t keep_meeting(const PairParts& work, Place outer, std::span<Place> inner) {
  const auto end_of = [&](Place part) -> auto& { return row_of(work.event, work.contenders[part]).loose_end; };
  const Helix<Floats> start = broadcast<Helix>(end_of(outer));
  std::size_t kept = 0;
  for (std::size_t first = 0; first < inner.size(); first += lanes) {
    const Helix<Floats> ends =
        gather_from<Helix>(first, inner.size(), [&](std::size_t i) -> auto& { return end_of(inner[i]); });
    for (const int lane : passing(rough_kink_between(ends, start).exists, inner.size() - first))
      inner[kept++] = inner[first + lane];
  }
  return kept;
}

constexpr KernelTable kernels{find_runs,
                              locate_runs,
                              in_vectors<OutlineSeeds, InputSeedId>,
                              in_vectors<DescribeSeeds, Place>,
                              pair_hits,
                              prepare_linking,
                              cut_on_azimuth,
                              link_pairs,
                              keep_continuing,
                              keep_meeting,
                              fit};

}  // namespace
}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftline::lst::cpu {

const KernelTable& kernels_for(std::string_view instruction_set) { DRIFTLINE_RETURN_KERNELS_FOR(instruction_set); }

}  // namespace driftline::lst::cpu
#endif
