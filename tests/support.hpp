#pragma once

#include <gmock/gmock.h>
#include <malloc.h>

#include <string>
#include <vector>

#include "driftline/device.hpp"
#include "driftline/error.hpp"
#include "driftline/execution.hpp"

namespace driftline {

inline auto refuses_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool can_count_memory = false;
#else
inline constexpr bool can_count_memory = true;
#endif

inline std::size_t allocated_bytes() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return static_cast<std::size_t>(heap.uordblks) + heap.hblkhd;
}

/// The GPU's kernels on the processor, and on a GPU if there is one.
inline std::vector<Execution> gpu_forms() {
  std::vector<Execution> forms{{.backend = Backend::cuda_on_host}};
  if (!gpu_names().empty()) forms.push_back({.backend = built_with_hip() ? Backend::hip : Backend::cuda});
  return forms;
}

inline std::string name_of(const Execution& execution) {
  return "back end " + std::to_string(static_cast<int>(execution.backend)) + " " + execution.instruction_set + " on " +
         std::to_string(execution.threads);
}

/// The reference first, then the GPU's forms, then every instruction set on one thread and on all.
inline std::vector<Execution> every_form() {
  std::vector<Execution> forms = gpu_forms();
  forms.insert(forms.begin(), {.backend = Backend::reference, .threads = 1});
  for (const std::string& name : instruction_sets()) {
    for (const int threads : {1, 0}) forms.push_back({.threads = threads, .instruction_set = name});
  }
  return forms;
}

}  // namespace driftline
