#pragma once

#include <filesystem>
#include <span>

#include "driftline/setting.hpp"

namespace driftline::io {

/// Assigns each `name = value` of a TOML file.
void apply_config(std::span<const Setting> settings, const std::filesystem::path& path);

}  // namespace driftline::io
