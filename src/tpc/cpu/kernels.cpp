#include "tpc/cpu/kernels.hpp"

#include <stdexcept>

#include "core/instruction_set.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tpc/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "tpc/cpu/activity-inl.hpp"
#include "tpc/cpu/measure-inl.hpp"
#include "tpc/cpu/peaks-inl.hpp"
#include "tpc/cpu/route-inl.hpp"

namespace driftline::tpc::cpu::HWY_NAMESPACE {
constexpr Kernels kernels{route, watch_pads, find_ridges, find_candidates, suppress_noise, measure_peaks};
}

#if HWY_ONCE
namespace driftline::tpc::cpu {

const Kernels& kernels_for(std::string_view instruction_set) {
  const std::int64_t wanted = highway_target(instruction_set);
#define DRIFTLINE_RETURN_IF_WANTED(TARGET, NAMESPACE) \
  if (wanted == (TARGET)) return NAMESPACE::kernels;
  HWY_VISIT_TARGETS(DRIFTLINE_RETURN_IF_WANTED)
  throw std::logic_error("the kernels were not compiled for an instruction set that the library offers");
}

}  // namespace driftline::tpc::cpu
#endif
