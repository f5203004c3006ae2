#include "driftline/silicon/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <string_view>
#include <tuple>
#include <utility>

#include "driftline/error.hpp"
#include "silicon/detector/module_name.hpp"
#include "tracking/detector/sensor_axes.hpp"

namespace driftline::silicon {
namespace {

constexpr int farthest_module = 100'000;

auto ids_of(const Module& module) { return std::tuple(module.volume_id, module.layer_id, module.module_id); }

// Every comparison is written so that NaN fails it.
void require_within(float value, double most, std::string_view what, std::string_view unit = "mm") {
  if (value >= 0 && value <= most) return;
  throw InputError(std::format("the {} must be 0 to {:g} {}, not {}", what, most, unit, value));
}

void require_sound(const Module& module) {
  constexpr int thickest = 100;
  if (!(std::sqrt(exact_dot(module.centre, module.centre)) <= farthest_module)) {
    throw InputError(
        std::format("the centre {} is not within {} mm of the origin", text_of(module.centre), farthest_module));
  }
  if (!orthonormal_within(module.u, module.v, tracking::axis_tolerance)) {
    throw InputError(std::format("the axes u {} and v {} are not unit vectors at a right angle", text_of(module.u),
                                 text_of(module.v)));
  }
  require_within(module.min_half_u, farthest_module, "half width at -v");
  require_within(module.max_half_u, farthest_module, "half width at +v");
  require_within(module.half_v, farthest_module, "half length");
  const float half_u = std::max(module.min_half_u, module.max_half_u);
  if (half_u == 0 || module.half_v == 0) throw InputError("it has no area");
  require_within(module.thickness, thickest, "thickness");
  // Margin: a cell as long as its sensor may be printed with other digits than the sensor is.
  constexpr float whole = 2.01F;
  require_within(module.pitch_u, whole * half_u, "pitch along u");
  require_within(module.pitch_v, whole * module.half_v, "pitch along v");
  require_within(module.material, 1, "material", "radiation length");
}

std::size_t layers_among(std::span<const Module> sorted) {
  std::size_t layers = 1;
  for (std::size_t place = 1; place < sorted.size(); ++place) {
    const Module& earlier = sorted[place - 1];
    if (sorted[place].volume_id != earlier.volume_id || sorted[place].layer_id != earlier.layer_id) ++layers;
  }
  return layers;
}

}  // namespace

struct Geometry::Contents {
  std::vector<Module> modules;
  std::string name;
};

Geometry::Geometry(std::vector<Module> modules, std::string name) {
  if (modules.empty()) throw InputError("there are no modules");
  if (modules.size() > max_modules)
    throw InputError(std::format("{} modules are over the limit of {}", modules.size(), max_modules));
  std::ranges::sort(modules, {}, ids_of);
  if (const auto twin = std::ranges::adjacent_find(modules, {}, ids_of); twin != modules.end())
    throw InputError(name_of(*twin) + " is listed more than once");
  if (const std::size_t layers = layers_among(modules); layers > max_layers)
    throw InputError(std::format("{} layers are over the limit of {}", layers, max_layers));
  for (Module& module : modules) {
    try {
      require_sound(module);
    } catch (const InputError& error) {
      throw InputError(std::format("{}: {}", name_of(module), error.what()));
    }
    straighten_axes(module.u, module.v);
  }
  contents_ = std::make_shared<const Contents>(std::move(modules), std::move(name));
}

std::span<const Module> Geometry::modules() const { return contents_->modules; }

std::optional<std::uint32_t> Geometry::find(std::uint32_t volume_id, std::uint32_t layer_id,
                                            std::uint32_t module_id) const {
  const std::tuple ids(volume_id, layer_id, module_id);
  const auto found = std::ranges::lower_bound(contents_->modules, ids, {}, ids_of);
  if (found == contents_->modules.end() || ids_of(*found) != ids) return std::nullopt;
  return static_cast<std::uint32_t>(found - contents_->modules.begin());
}

const std::string& Geometry::name() const { return contents_->name; }

}  // namespace driftline::silicon
