#pragma once

// For the end of a source that has included kernel-inl.hpp for every instruction set.

#include "core/dispatch.hpp"
#include "silicon/cpu/kernel_table.hpp"

#define DRIFTLINE_RETURN_LANES_IF_WANTED(TARGET, NAMESPACE) \
  if (wanted == (TARGET)) return NAMESPACE::on_all_lanes<Work, Id>;

namespace driftline::silicon::cpu {

template <class Work, class Id>
Kernel<Work, Id> kernel_for(std::string_view instruction_set) {
  const std::int64_t wanted = highway_target(instruction_set, HWY_TARGETS);
  HWY_VISIT_TARGETS(DRIFTLINE_RETURN_LANES_IF_WANTED)
  throw std::logic_error("the kernels were not compiled for an instruction set that the library offers");
}

}  // namespace driftline::silicon::cpu
