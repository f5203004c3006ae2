#include "driftline/lst/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "driftline/error.hpp"
#include "tracking/detector/sensor_axes.hpp"

namespace driftline::lst {
namespace {

constexpr float max_distance = 10'000;
constexpr float min_radius = 0.1F;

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
  if (!tracking::orthonormal_within(module.across, module.along, tracking::axis_tolerance)) {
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
    tracking::straighten_axes(module.across, module.along);
  }
  std::ranges::sort(modules_, {}, &Module::id);
  require_unique_ids(modules_);
}

}  // namespace driftline::lst
