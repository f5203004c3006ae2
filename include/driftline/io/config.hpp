#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "driftline/setting.hpp"

namespace driftline::io {

/// Names of settings, with their values as text.
using Assignments = std::vector<std::pair<std::string, std::string>>;

/// Assigns each `name = value` of a TOML file.
void apply_config(std::span<const Setting> settings, const std::filesystem::path& path);

/// The file, if there is one, and then the assignments.
void configure(std::span<const Setting> settings, const std::optional<std::filesystem::path>& config,
               const Assignments& assignments);

}  // namespace driftline::io
