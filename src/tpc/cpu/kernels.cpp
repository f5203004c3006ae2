#include "tpc/cpu/kernels.hpp"

#include "core/dispatch.hpp"
#include "driftline/tpc/raw/walk.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tpc/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "tpc/cpu/activity-inl.hpp"
#include "tpc/cpu/measure-inl.hpp"
#include "tpc/cpu/peaks-inl.hpp"
#include "tpc/cpu/route-inl.hpp"
#include "tpc/cpu/route_pages-inl.hpp"

namespace driftline::tpc::cpu::HWY_NAMESPACE {
constexpr Kernels kernels{route,           route_pages, watch_pads,     find_ridges,
                          find_candidates, keep_all,    suppress_noise, measure_peaks};
}

#if HWY_ONCE
namespace driftline::tpc::cpu {

const Kernels& kernels_for(std::string_view instruction_set) { DRIFTLINE_RETURN_KERNELS_FOR(instruction_set); }

}  // namespace driftline::tpc::cpu
#endif
