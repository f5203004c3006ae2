#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/column.hpp"
#include "core/lane_set.hpp"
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
  template <class L = OneLane, class F = L::F>
  [[nodiscard]] DRIFTLINE_RULE Field<F> at(const Vector3<F>& position) const {
    if (!varies()) return {F(0.0F), F(central)};
    const F row = within(transverse(position) * rows_per_cm, radii);
    const F column = within((position.z - least_z) * columns_per_cm, heights);
    const F first_row = minimum(to_float(truncate_to_int(row)), F(radii - 2.0F));
    const F first_column = minimum(to_float(truncate_to_int(column)), F(heights - 2.0F));
    const auto corners = L::each(first_row * to_float(heights) + first_column);
    Field<F> along_z[2];
    DRIFTLINE_UNROLL
    for (int side = 0; side < 2; ++side) {
      typename L::template Each<const Neighbours<float>*> pairs;
      for (int lane = 0; lane < L::count; ++lane)
        pairs[lane] =
            reinterpret_cast<const Neighbours<float>*>(&nodes[Place{truncate_to_int(corners[lane]) + side * heights}]);
      along_z[side] = between(L::template gather<Neighbours>(pairs), column - first_column);
    }
    return between<F>({along_z[0], along_z[1]}, row - first_row);
  }

 private:
  template <class F>
  struct Neighbours {
    Field<F> from;
    Field<F> to;
  };

  template <class F>
  DRIFTLINE_RULE static F within(const F& place, int count) {
    return where(place > 0.0F, minimum(place, F(to_float(count - 1))), F(0.0F));
  }
  template <class F>
  DRIFTLINE_RULE static Field<F> between(const Neighbours<F>& ends, const F& share) {
    return {ends.from.radial + share * (ends.to.radial - ends.from.radial),
            ends.from.axial + share * (ends.to.axial - ends.from.axial)};
  }
};

/// That in which the user gave a map, for messages.
struct LengthUnit {
  const char* name = "cm";
  float per_cm = 1;
};

/// `memory` gains the nodes. Throws InputError if the map does not reach from the beam to every layer.
FieldGrid grid_of(const FieldMap& map, std::span<const Layer> layers, std::vector<Field<float>>& memory,
                  LengthUnit unit = {});

/// A warning if the map is so much larger than the tracker that it seems to be in other units.
std::optional<std::string> warning_of_size(const FieldMap& map, std::span<const Layer> layers);

}  // namespace driftline::tracking
