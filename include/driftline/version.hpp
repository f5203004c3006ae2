#pragma once

#include <string_view>

namespace driftline {

std::string_view version();

}  // namespace driftline
