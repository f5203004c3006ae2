#include "checks.hpp"
#include "driftline/execution.hpp"

namespace released {

AGGREGATE(Execution, FIELD(backend, Backend), FIELD(threads, int), FIELD(instruction_set, std::string),
          FIELD(device, int), FIELD(device_memory, std::size_t));
AGGREGATE(StageTime, FIELD(stage, std::string), FIELD(seconds, double));

}  // namespace released
