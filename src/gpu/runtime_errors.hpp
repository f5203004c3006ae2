#pragma once

#include <cstdio>
#include <string>

#include "driftline/device.hpp"
#include "gpu/vendor.hpp"

namespace driftline::gpu {

/// At the program's exit the runtime may have gone first, and has then freed everything.
class RuntimeHasGone : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

inline constexpr vendor::Status success = DRIFTLINE_RUNTIME(Success);

/// The runtime would otherwise report the same error again after the next launch.
inline void forget_error() { static_cast<void>(DRIFTLINE_RUNTIME(GetLastError)()); }

inline void check(vendor::Status status, const char* activity) {
  if (status == success) return;
  forget_error();
  const std::string message =
      std::string(vendor::runtime) + " failed while " + activity + ": " + DRIFTLINE_RUNTIME(GetErrorString)(status);
  if (status == vendor::runtime_has_gone) throw RuntimeHasGone(message);
  throw DeviceError(message);
}

/// For destructors.
template <class Work>
void only_warn(const Work& work) noexcept {
  try {
    work();
  } catch (const RuntimeHasGone&) {
  } catch (const std::exception& error) {
    std::fprintf(stderr, "driftline: warning: %s\n", error.what());
  }
}

}  // namespace driftline::gpu
