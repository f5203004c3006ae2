#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "driftline/sim/tracker/simulation.hpp"
#include "sim/tracker/helix.hpp"

namespace driftline::sim::tracker {

struct SensorPlane {
  Vector centre;
  Vector normal;
  Vector across;
  Vector along;
  double width;
  double length;
  lst::Sensor cells;
  Vector misplacement;  ///< From where the geometry has it to where it is.
  bool dead;

  [[nodiscard]] Vector point(double u, double v) const { return centre + u * across + v * along; }
};

struct SensorCrossing {
  double path;
  std::uint32_t plane;
};

/// A geometry's sensors in a grid of cubes. A helix is followed in steps no longer than a cube's side, and each cube
/// lists every sensor within half a step of it, so one look-up per step finds them all.
class SensorGrid {
 public:
  explicit SensorGrid(const lst::Geometry& geometry, const LstSettings& settings = {});
  explicit SensorGrid(std::vector<SensorPlane> planes);

  [[nodiscard]] const SensorPlane& operator[](std::uint32_t plane) const { return planes_[plane]; }

  /// The first sensor within `longest_path`, unless the helix leaves the tracker before.
  [[nodiscard]] std::optional<SensorCrossing> next_crossing(const Helix& helix, double longest_path) const;

 private:
  using Cube = std::array<int, 3>;

  [[nodiscard]] Cube cube_at(const Vector& position) const;
  [[nodiscard]] std::size_t index_of(const Cube& cube) const;
  [[nodiscard]] std::vector<std::size_t> cubes_near(const SensorPlane& plane) const;

  std::vector<SensorPlane> planes_;
  double radius_ = 1;
  double half_length_ = 1;
  double side_ = 4;
  Cube counts_{};
  std::vector<std::size_t> offsets_;
  std::vector<std::uint32_t> listed_;
};

}  // namespace driftline::sim::tracker
