#pragma once

#include <hwy/targets.h>

#include <cstdint>
#include <stdexcept>

#include "core/instruction_set.hpp"

#define DRIFTLINE_RETURN_IF_WANTED(TARGET, NAMESPACE) \
  if (wanted == (TARGET)) return NAMESPACE::kernels;

/// Returns the `kernels` that Highway compiled for one instruction set, from the namespace around its own ones.
/// Unlike Highway's dispatch this has no global state, so finders with different instruction sets can live side by
/// side.
#define DRIFTLINE_RETURN_KERNELS_FOR(INSTRUCTION_SET)                       \
  const std::int64_t wanted = highway_target(INSTRUCTION_SET, HWY_TARGETS); \
  HWY_VISIT_TARGETS(DRIFTLINE_RETURN_IF_WANTED)                             \
  throw std::logic_error("the kernels were not compiled for an instruction set that the library offers")
