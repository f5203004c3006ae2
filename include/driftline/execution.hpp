#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace driftline {

enum class Backend : std::uint8_t {
  cpu,        ///< Vectorised and threaded.
  reference,  ///< Scalar, slow and easy to read.
};

/// How work is carried out. Nothing here changes a result.
struct Execution {
  Backend backend = Backend::cpu;
  int threads = 0;              ///< 0 takes every core that the process may use.
  std::string instruction_set;  ///< One of instruction_sets(); empty takes the best.
};

/// Throws InputError for a name that this build does not have.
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
