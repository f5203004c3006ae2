#include "driftline/lst/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::lst {
namespace {

constexpr float max_distance = 10'000;
constexpr float min_radius = 0.1F;
constexpr double axis_tolerance = 1e-3;  // Axes that were printed with four decimals pass.
constexpr double axis_rounding = 1e-6;

double exact_dot(const Vector3<float>& a, const Vector3<float>& b) {
  return double{a.x} * b.x + double{a.y} * b.y + double{a.z} * b.z;
}

/// The unit vector along what is left of `vector` without its part along the unit vector `other`.
Vector3<float> unit_without(const Vector3<float>& vector, const Vector3<float>& other) {
  const double part = exact_dot(vector, other);
  const double x = vector.x - part * other.x;
  const double y = vector.y - part * other.y;
  const double z = vector.z - part * other.z;
  const double norm = std::hypot(x, y, z);
  return {static_cast<float>(x / norm), static_cast<float>(y / norm), static_cast<float>(z / norm)};
}

bool orthonormal_within(const Module& module, double tolerance) {
  return std::abs(exact_dot(module.across, module.across) - 1) <= tolerance &&
         std::abs(exact_dot(module.along, module.along) - 1) <= tolerance &&
         std::abs(exact_dot(module.across, module.along)) <= tolerance;
}

std::string text_of(const Vector3<float>& vector) { return std::format("({}, {}, {})", vector.x, vector.y, vector.z); }

void require_size(float size, float limit, std::string_view what) {
  if (size > 0 && size <= limit) return;
  throw InputError(std::format("the {} must be above 0 and at most {} cm, not {}", what, limit, size));
}

// Every comparison is written so that NaN fails it.
void require_valid(const Module& module) {
  if (module.layer < 1 || module.layer > max_layer) {
    throw InputError(std::format("the layer must be 1 to {}, not {}", max_layer, module.layer));
  }
  if (!(std::sqrt(exact_dot(module.centre, module.centre)) <= max_distance)) {
    throw InputError(
        std::format("the centre {} is not within {} cm of the origin", text_of(module.centre), max_distance));
  }
  if (std::hypot(module.centre.x, module.centre.y) < min_radius) {
    throw InputError(std::format("the centre {} is on the beam line", text_of(module.centre)));
  }
  if (!orthonormal_within(module, axis_tolerance)) {
    throw InputError(std::format("the axes across {} and along {} are not unit vectors at a right angle",
                                 text_of(module.across), text_of(module.along)));
  }
  require_size(module.width, max_distance, "width");
  require_size(module.length, max_distance, "length");
  require_size(module.gap, max_distance, "gap");
  for (const Sensor& sensor : module.sensors) {
    require_size(sensor.pitch, module.width, "pitch");
    require_size(sensor.cell_length, module.length, "cell length");
  }
}

/// Leaves alone what it has mended before, so that a geometry can be written and read back unchanged.
void straighten_axes(Module& module) {
  if (orthonormal_within(module, axis_rounding)) return;
  module.across = unit_without(module.across, {});
  module.along = unit_without(module.along, module.across);
}

void require_unique_ids(std::span<const Module> sorted) {
  if (const auto twin = std::ranges::adjacent_find(sorted, {}, &Module::id); twin != sorted.end()) {
    throw InputError(std::format("module {}: there is more than one module with this id", twin->id));
  }
  std::unordered_map<std::uint32_t, std::uint32_t> owners;
  for (const Module& module : sorted) {
    for (const Sensor& sensor : module.sensors) {
      const auto [owner, is_new] = owners.emplace(sensor.id, module.id);
      if (is_new) continue;
      throw InputError(
          std::format("module {}: the sensor id {} is already used in module {}", module.id, sensor.id, owner->second));
    }
  }
}

}  // namespace

Geometry::Geometry(std::vector<Module> modules) : modules_(std::move(modules)) {
  if (modules_.empty() || modules_.size() > max_modules) {
    throw InputError(std::format("the number of modules must be 1 to {}, not {}", max_modules, modules_.size()));
  }
  for (Module& module : modules_) {
    naming(std::format("module {}", module.id), [&] { require_valid(module); });
    straighten_axes(module);
  }
  std::ranges::sort(modules_, {}, &Module::id);
  require_unique_ids(modules_);
}

}  // namespace driftline::lst
