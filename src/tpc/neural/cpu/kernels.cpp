#include "tpc/neural/cpu/kernels.hpp"

#include "core/dispatch.hpp"
#include "tpc/neural/rules.hpp"

// Highway compiles the rest of this file once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tpc/neural/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "tpc/neural/cpu/fused-inl.hpp"
#include "tpc/neural/cpu/place-inl.hpp"
#include "tpc/neural/cpu/windows-inl.hpp"

namespace driftline::tpc::cpu::HWY_NAMESPACE {
constexpr NeuralKernels kernels{describe_peaks, copy_charges, gather_windows, evaluate, decide_peaks, place_clusters};
}

#if HWY_ONCE
namespace driftline::tpc::cpu {

const NeuralKernels& neural_kernels_for(std::string_view instruction_set) {
  DRIFTLINE_RETURN_KERNELS_FOR(instruction_set);
}

}  // namespace driftline::tpc::cpu
#endif
