#pragma once

#include <cstdint>
#include <string_view>

namespace driftline {

/// The best Highway target among `compiled` that needs no more than a name out of instruction_sets() offers. An empty
/// name offers all that the processor has.
std::int64_t highway_target(std::string_view instruction_set, std::int64_t compiled);

}  // namespace driftline
