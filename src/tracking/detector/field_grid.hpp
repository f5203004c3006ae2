#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/column.hpp"
#include "driftline/tracking/field_map.hpp"
#include "tracking/detector/layer.hpp"
#include "tracking/detector/surroundings.hpp"

namespace driftline::tracking {

/// The field within a tracker: uniform, or on an even grid so that a look-up needs no search.
struct FieldGrid {
  static constexpr int radii = 33;
  static constexpr int heights = 129;

  float central;  ///< Field::axial at the origin.
  float rows_per_cm = 0;
  float least_z = 0;
  float columns_per_cm = 0;
  Column<Place, const Field<float>> nodes;  ///< By r and then z. None if it is uniform.

  [[nodiscard]] DRIFTLINE_RULE bool varies() const { return nodes.rows.bound > 0; }

  /// Linear between the nodes. Beyond an edge, and for NaN, it is as at an edge.
  [[nodiscard]] DRIFTLINE_RULE Field<float> at(const Vector3<float>& position) const {
    if (!varies()) return {0, central};
    const auto within = [](float place, int count) { return place > 0 ? minimum(place, to_float(count - 1)) : 0.0F; };
    const float row = within(transverse(position) * rows_per_cm, radii);
    const float column = within((position.z - least_z) * columns_per_cm, heights);
    const int first_row = minimum(truncate_to_int(row), radii - 2);
    const int first_column = minimum(truncate_to_int(column), heights - 2);
    const auto between = [](const Field<float>& from, const Field<float>& to, float share) {
      return Field<float>{from.radial + share * (to.radial - from.radial),
                          from.axial + share * (to.axial - from.axial)};
    };
    const auto along_z = [&](Place first) {
      return between(nodes[first], nodes[first + 1], column - to_float(first_column));
    };
    const Place corner{first_row * heights + first_column};
    return between(along_z(corner), along_z(corner + heights), row - to_float(first_row));
  }
};

/// `memory` gains the nodes. Throws InputError if the map does not reach from the beam to every layer.
FieldGrid grid_of(const FieldMap& map, std::span<const Layer> layers, std::vector<Field<float>>& memory);

/// A warning if the map is so much larger than the tracker that it seems to be in other units.
std::optional<std::string> warning_of_size(const FieldMap& map, std::span<const Layer> layers);

}  // namespace driftline::tracking
