#include "core/dispatch.hpp"
#include "silicon/cpu/kernel_table.hpp"
#include "silicon/stages/following.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "silicon/cpu/following_kernels.cpp"
#include <hwy/foreach_target.h>

#include "silicon/cpu/kernel-inl.hpp"

#if HWY_ONCE
#include "silicon/cpu/dispatch.hpp"

namespace driftline::silicon::cpu {

template Kernel<FollowOutwards, SeedId> kernel_for<FollowOutwards, SeedId>(std::string_view);
template Kernel<FollowInwards, TrackId> kernel_for<FollowInwards, TrackId>(std::string_view);

}  // namespace driftline::silicon::cpu
#endif
