#pragma once

#include <string>
#include <vector>

#include "driftline/silicon/geometry.hpp"
#include "driftline/silicon/settings.hpp"
#include "silicon/rules/rows.hpp"

namespace driftline::silicon {

struct Layout {
  std::vector<Sheet<float>> sheets;  ///< The barrels and then the disks, each from the inside out.
  std::vector<LayerId> layer_of_module;
  std::vector<std::string> warnings;
};

/// Throws InputError if there are more layers than max_layers, or fewer than three.
Layout layout_of(const Geometry& geometry, const Settings& settings);

}  // namespace driftline::silicon
