#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driftline/tracking/helix.hpp"

// Lengths are in cm. The beam runs along z, and so does the field.

namespace driftline::lst {

inline constexpr std::size_t max_modules = 200'000;
inline constexpr int max_layer = 63;

using tracking::Vector3;

struct Sensor {
  std::uint32_t id;   ///< What hits name.
  float pitch;        ///< A cell's size across the strips.
  float cell_length;  ///< Its size along them.
};

/// Two parallel rectangular sensors. The normal is `across` x `along`.
struct Module {
  std::uint32_t id;
  int layer;  ///< 1 to max_layer. Mirrored disks may share a number; CMS's are 1-6 in the barrel and 7-11 in the disks.
  Vector3<float> centre;
  Vector3<float> across;  ///< Unit vectors across and along the strips.
  Vector3<float> along;
  float width;   ///< Across the strips.
  float length;  ///< Along them.
  float gap;
  std::array<Sensor, 2> sensors;  ///< Half the gap behind the centre along the normal, and half the gap before it.
};

/// An outer tracker. Its modules are kept sorted by id.
class Geometry {
 public:
  /// Throws InputError, naming the module, for repeated ids, axes that are not orthonormal, or sizes out of range.
  explicit Geometry(std::vector<Module> modules);

  /// A tracker like CMS's for Phase 2, with flat, tilted and disk modules, and ids of its own.
  static Geometry builtin();

  [[nodiscard]] std::span<const Module> modules() const { return modules_; }

 private:
  std::vector<Module> modules_;
};

}  // namespace driftline::lst
