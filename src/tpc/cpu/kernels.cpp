#include "tpc/cpu/kernels.hpp"

#include "core/bisect.hpp"
#include "core/dispatch.hpp"
#include "tpc/cpu/traces.hpp"
#include "tpc/neural/rules.hpp"
#include "tpc/regular_input.hpp"
#include "tpc/rules/peak.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tpc/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "tpc/cpu/sweep-inl.hpp"

namespace driftline::tpc::cpu::HWY_NAMESPACE {
constexpr Kernels kernels{sweep};
}

#if HWY_ONCE
namespace driftline::tpc::cpu {

const Kernels& kernels_for(std::string_view instruction_set) { DRIFTLINE_RETURN_KERNELS_FOR(instruction_set); }

}  // namespace driftline::tpc::cpu
#endif
