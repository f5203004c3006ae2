#pragma once

#include <vector>

#include "driftline/lst/geometry.hpp"
#include "lst/rules/rows.hpp"
#include "tracking/detector/direction_index.hpp"

namespace driftline::lst {

/// By layer number, each layer's modules and the directions of their centres.
std::vector<std::vector<Heading<ModuleId>>> modules_by_layer(const Geometry& geometry);

/// By number. `indices` gains the memory of their grids.
std::vector<Layer> layers_of(const Geometry& geometry, std::vector<DirectionIndex<ModuleId>>& indices);

}  // namespace driftline::lst
