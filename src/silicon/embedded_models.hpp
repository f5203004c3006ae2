#pragma once

#include <span>
#include <string_view>

namespace driftline::silicon {

/// The bytes of a file in models/silicon. The build generates the definition.
std::span<const unsigned char> embedded_model(std::string_view name);

}  // namespace driftline::silicon
