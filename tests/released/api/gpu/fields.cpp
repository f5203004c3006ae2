#include "checks.hpp"
#include "driftline/device.hpp"

namespace released {

AGGREGATE(DeviceArray<float>, FIELD(memory, DeviceMemory), FIELD(size, std::size_t));

}  // namespace released
