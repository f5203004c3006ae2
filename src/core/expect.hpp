#pragma once

// Invariants, which the sanitized builds check. A broken one throws, so that it does not kill a Python host.

#if defined(DRIFTLINE_CHECKED) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)

#include <stdexcept>
#include <string>

namespace driftline {

[[noreturn, gnu::noinline]] inline void report_broken(const char* invariant, const char* file, int line) {
  throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": expected " + invariant);
}

}  // namespace driftline

#define DRIFTLINE_EXPECT(CONDITION) ((CONDITION) ? void() : ::driftline::report_broken(#CONDITION, __FILE__, __LINE__))
#else
#define DRIFTLINE_EXPECT(CONDITION) static_cast<void>(sizeof(CONDITION))
#endif
