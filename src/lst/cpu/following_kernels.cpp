// Track following, a vector of tracks at a time.
#include "core/dispatch.hpp"
#include "lst/cpu/kernel_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lst/cpu/following_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void follow(const FollowChains& work, Range<Place> chains) {
  TrackFollower<driftline::HWY_NAMESPACE::AllLanes, FollowChains>::follow(work, chains);
}

constexpr FollowingKernel kernels = follow;

}  // namespace
}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftline::lst::cpu {

FollowingKernel following_kernel_for(std::string_view instruction_set) {
  DRIFTLINE_RETURN_KERNELS_FOR(instruction_set);
}

}  // namespace driftline::lst::cpu
#endif
