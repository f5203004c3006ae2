#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace driftline {

enum class Backend : std::uint8_t {
  cpu,           ///< Vectorised and threaded.
  reference,     ///< Scalar, slow and easy to read.
  cuda,          ///< An NVIDIA GPU.
  cuda_on_host,  ///< The GPU's kernels on the processor, for checking them.
  hip,           ///< An AMD GPU.
};

constexpr bool runs_gpu_kernels(Backend backend) {
  return backend == Backend::cuda || backend == Backend::hip || backend == Backend::cuda_on_host;
}

/// How work is carried out. Nothing here changes a result.
struct Execution {
  Backend backend = Backend::cpu;
  int threads = 0;                ///< 0 takes every core that the process may use.
  std::string instruction_set;    ///< One of instruction_sets(); empty takes the best.
  int device = 0;                 ///< Which GPU. No call changes the calling thread's current one.
  std::size_t device_memory = 0;  ///< The most bytes that a finder holds there; 0 takes three quarters of what is free.
};

/// cpu, reference, cuda, hip or cuda-on-host. Throws InputError for any other name.
Backend backend_named(std::string_view name);

/// The instruction sets that both this build and this processor have, best first.
std::vector<std::string> instruction_sets();

struct StageTime {
  std::string stage;
  double seconds;
};

/// Told the finished share of a job, 0 to 1, by one thread at a time. Throwing from it cancels the job.
using Progress = std::function<void(double)>;

}  // namespace driftline
