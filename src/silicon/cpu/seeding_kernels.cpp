#include "core/dispatch.hpp"
#include "silicon/cpu/kernel_table.hpp"
#include "silicon/stages/seeds.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "silicon/cpu/seeding_kernels.cpp"
#include <hwy/foreach_target.h>

#include "silicon/cpu/kernel-inl.hpp"

#if HWY_ONCE
#include "silicon/cpu/dispatch.hpp"

namespace driftline::silicon::cpu {

template Kernel<FindSeeds, FreeId> kernel_for<FindSeeds, FreeId>(std::string_view);

}  // namespace driftline::silicon::cpu
#endif
