#pragma once

#include <cstdint>
#include <string_view>

namespace driftline {

/// The Highway target for a name out of instruction_sets(), or the best one for an empty name.
std::int64_t highway_target(std::string_view instruction_set);

}  // namespace driftline
