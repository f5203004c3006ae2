#pragma once

#include <span>
#include <string_view>

namespace driftline::tpc {

/// The bytes of a file in models/tpc. The build generates the definition.
std::span<const unsigned char> embedded_model(std::string_view name);

}  // namespace driftline::tpc
