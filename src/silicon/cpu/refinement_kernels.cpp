#include "core/dispatch.hpp"
#include "silicon/cpu/kernel_table.hpp"
#include "silicon/stages/refinement.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "silicon/cpu/refinement_kernels.cpp"
#include <hwy/foreach_target.h>

#include "silicon/cpu/kernel-inl.hpp"

#if HWY_ONCE
#include "silicon/cpu/dispatch.hpp"

namespace driftline::silicon::cpu {

template Kernel<Propose, TrackId> kernel_for<Propose, TrackId>(std::string_view);
template Kernel<GradeProposals, ProposalId> kernel_for<GradeProposals, ProposalId>(std::string_view);

}  // namespace driftline::silicon::cpu
#endif
