#include "silicon/detector/sheets.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <tuple>

#include "driftline/error.hpp"

namespace driftline::silicon {
namespace {

/// The modules of one layer, seen from the side.
struct Outline {
  Interval radius;
  Interval z;
  double material = 0;
  std::vector<std::size_t> modules;

  /// At its corners, and where its edges come nearest to the beam line.
  void include(const Module& module) {
    constexpr int steps = 4;
    for (const float v : {-1.0F, 0.0F, 1.0F}) {
      const float half_u = 0.5F * ((1 - v) * module.min_half_u + (1 + v) * module.max_half_u);
      for (int step = -steps; step <= steps; ++step) {
        const Vector3<float> point = tracking::sheared(tracking::sheared(module.centre, v * -module.half_v, module.v),
                                                       half_u * to_float(step) / steps, module.u);
        radius.include(cm_per_mm * tracking::transverse(point));
        z.include(cm_per_mm * point.z);
      }
    }
  }

  [[nodiscard]] bool is_disk() const { return z.high - z.low < radius.high - radius.low && z.low * z.high > 0; }

  [[nodiscard]] Sheet<float> sheet() const {
    constexpr float overshoot =
        0.015F;                     // Margin, of its length: a track that is aimed this far past its end may meet it.
    constexpr float slack = 0.02F;  // Margin, in cm: a sensor's own depth.
    const Interval& depth = is_disk() ? z : radius;
    const Interval& place = is_disk() ? radius : z;
    const float side = is_disk() ? std::copysign(1.0F, z.low) : 0;
    return {.shape = {side, depth.middle(), 0.5F * (depth.high - depth.low) + slack, place.low, place.high,
                      overshoot * (place.high - place.low)},
            .material = static_cast<float>(material / static_cast<double>(modules.size()))};
  }
};

float material_of(const Module& module, const Settings& settings) {
  constexpr float silicon_radiation_length = 93.7F;  // In mm.
  if (module.material > 0) return module.material;
  if (module.thickness > 0) return settings.material_per_thickness * module.thickness / silicon_radiation_length;
  return settings.layer_material;
}

/// Some tables give the disks of both ends one number. A barrel has modules near its middle.
bool is_pair_of_disks(std::span<const Module> layer) {
  Interval z;
  Interval distance;
  for (const Module& module : layer) {
    z.include(module.centre.z);
    distance.include(std::abs(module.centre.z));
  }
  return z.low < 0 && z.high > 0 && distance.low > 0.5F * distance.high &&
         std::abs(tracking::cross(layer[0].u, layer[0].v).z) > 0.5F;
}

std::vector<Outline> outlines_of(std::span<const Module> modules, const Settings& settings) {
  std::vector<Outline> outlines;
  for (std::size_t first = 0, end = 0; first < modules.size(); first = end) {
    const auto layer_of = [&](std::size_t place) {
      return std::pair(modules[place].volume_id, modules[place].layer_id);
    };
    while (end < modules.size() && layer_of(end) == layer_of(first)) ++end;
    const bool is_pair = is_pair_of_disks(modules.subspan(first, end - first));
    outlines.resize(outlines.size() + (is_pair ? 2 : 1));
    for (std::size_t place = first; place < end; ++place) {
      Outline& outline = outlines[outlines.size() - (is_pair && modules[place].centre.z < 0 ? 2 : 1)];
      outline.include(modules[place]);
      outline.material += material_of(modules[place], settings);
      outline.modules.push_back(place);
    }
  }
  std::ranges::stable_sort(outlines, {}, [](const Outline& outline) {
    return std::pair(outline.is_disk(), std::abs(outline.sheet().shape.middle));
  });
  return outlines;
}

}  // namespace

Layout layout_of(const Geometry& geometry, const Settings& settings) {
  constexpr float thickest = 0.25F;  // Margin, of its distance from the origin.
  const std::vector<Outline> outlines = outlines_of(geometry.modules(), settings);
  if (outlines.size() < 3 || outlines.size() > max_layers)
    throw InputError(
        std::format("{} has {} layers, and must have 3 to {}", geometry.name(), outlines.size(), max_layers));
  Layout layout;
  layout.layer_of_module.resize(geometry.modules().size());
  for (const Outline& outline : outlines) {
    for (const std::size_t module : outline.modules) layout.layer_of_module[module] = LayerId::at(layout.sheets.size());
    const LayerShape<float> shape = layout.sheets.emplace_back(outline.sheet()).shape;
    if (shape.thickness < thickest * std::abs(shape.middle)) continue;
    const Module& first = geometry.modules()[outline.modules.front()];
    layout.warnings.push_back(std::format(
        "layer {} of volume {} spans r from {:.0f} to {:.0f} mm and z from {:.0f} to {:.0f} mm, which is neither a "
        "cylinder nor a disk around z, so tracks will miss its hits; give its parts layer ids of their own",
        first.layer_id, first.volume_id, outline.radius.low / cm_per_mm, outline.radius.high / cm_per_mm,
        outline.z.low / cm_per_mm, outline.z.high / cm_per_mm));
  }
  return layout;
}

}  // namespace driftline::silicon
