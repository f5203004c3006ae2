#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driftline::tracking {

inline constexpr std::size_t max_material_regions = 10'000;

/// What a track meets at a layer and on its way to the next. The region is that of a module's centre, seen from the
/// origin, and includes its lower edge.
struct MaterialRegion {
  int layer;
  float abs_eta_low;
  float abs_eta_high;
  float module;  ///< In radiation lengths, at normal incidence.
  float gap;     ///< In radiation lengths per cm.

  [[nodiscard]] bool holds(int own_layer, float abs_eta) const {
    return own_layer == layer && abs_eta >= abs_eta_low && abs_eta < abs_eta_high;
  }
};

/// A tracker's material by layer and region. It need not cover them all.
class Material {
 public:
  Material() = default;
  /// Throws InputError, naming the region, if it overlaps another or has a value out of range.
  explicit Material(std::vector<MaterialRegion> regions);

  /// Null if no region holds it.
  [[nodiscard]] const MaterialRegion* find(int layer, float abs_eta) const;
  /// By layer and then eta.
  [[nodiscard]] std::span<const MaterialRegion> regions() const { return regions_; }

 private:
  std::vector<MaterialRegion> regions_;
};

}  // namespace driftline::tracking
