#pragma once

#include <cstdint>
#include <vector>

#include "core/executor.hpp"
#include "lst/rules/site.hpp"

namespace driftline::lst {

/// For each module, in rising order, the modules that a track within `windows` can reach from it without crossing
/// another layer.
std::vector<std::vector<std::int32_t>> connect_modules(const Geometry& geometry, const Windows& windows, const Executor& executor);

}  // namespace driftline::lst
