#include "lst/setup.hpp"

#include <algorithm>
#include <utility>

#include "lst/checks/warnings.hpp"
#include "lst/detector/connections.hpp"

namespace driftline::lst {
namespace {

/// Without its columns.
DetectorView view_for(const Settings& settings) {
  constexpr float gev_per_tesla_cm = 0.00299792458F;  // Derived: the speed of light.
  constexpr float highland_gev = 0.0136F;
  check(settings);
  const float pt_per_radius = gev_per_tesla_cm * magnitude(settings.field);
  const float max_curvature = pt_per_radius / settings.min_pt;
  const Cuts cuts{.max_curvature = max_curvature,
                  .luminous_length = settings.luminous_length,
                  .max_impact = settings.max_impact,
                  .mini_doublet_sigmas = settings.mini_doublet_sigmas,
                  .pointing_sigmas = settings.pointing_sigmas,
                  .segment_sigmas = settings.segment_sigmas,
                  .triplet_sigmas = settings.triplet_sigmas,
                  .errors = {.scattering = squared(highland_gev / pt_per_radius),
                             .layer_material = settings.layer_material,
                             .gap_material = settings.gap_material,
                             .pixel_material = settings.pixel_material,
                             .alignment_variance = squared(settings.alignment),
                             .soft_curvature = max_curvature}};
  Cuts displaced = cuts;
  displaced.luminous_length = std::max(cuts.luminous_length, settings.displaced_length);
  displaced.max_impact = std::max(cuts.max_impact, settings.displaced_impact);
  return {settings, pt_per_radius, cuts, displaced};
}

int anchor_sensor(const Module& module) {
  const auto& [behind, before] = module.sensors;
  if (behind.cell_length != before.cell_length) return behind.cell_length < before.cell_length ? 0 : 1;
  return dot(cross(module.across, module.along), module.centre) > 0 ? 0 : 1;
}

ModuleFrame frame_of(const Module& module, const Settings& settings) {
  // Derived: that of a uniform distribution.
  const auto variance_of = [&](float cell) { return squared(settings.resolution_scale * cell) / 12; };
  const Sensor& anchor = module.sensors[anchor_sensor(module)];
  const Sensor& partner = module.sensors[1 - anchor_sensor(module)];
  const Vector3<float> normal = cross(module.across, module.along);
  const float step = anchor_sensor(module) == 0 ? module.gap : -module.gap;
  const float alignment = squared(settings.alignment);
  return {{sheared(module.centre, step / 2, normal), module.across, module.along, normal, module.width / 2,
           module.length / 2},
          step,
          (anchor.cell_length + partner.cell_length) / 2 + anchor.pitch,
          square_root(variance_of(anchor.pitch) + variance_of(partner.pitch)),
          {variance_of(anchor.pitch) + alignment, variance_of(partner.pitch) + alignment},
          {variance_of(anchor.cell_length) + alignment, variance_of(partner.cell_length) + alignment}};
}

}  // namespace

Setup::Setup(Geometry tracker, const Settings& settings, const Networks& networks, const Executor& executor)
    : geometry(std::move(tracker)),
      detector(view_for(settings)),
      models(networks, settings),
      sensors_(2 * geometry.modules().size()),
      layers_(layers_of(geometry, layer_indices_)) {
  for (const Module& module : geometry.modules()) {
    const ModuleId id = ModuleId::at(frames_.size());
    sensors_.add(module.sensors[anchor_sensor(module)].id, anchors_of(id).value);
    sensors_.add(module.sensors[1 - anchor_sensor(module)].id, partners_of(id).value);
    frames_.push_back(frame_of(module, settings));
    layer_of_.push_back(LayerId::at(std::ranges::find(layers_, module.layer, &Layer::number) - layers_.begin()));
  }
  connect_modules(executor);
  detector.sensors = sensors_.view();
  detector.frames = column_of<ModuleId>(frames_).read_only();
  detector.layer_of = column_of<ModuleId>(layer_of_).read_only();
  detector.layers = column_of<LayerId>(layers_).read_only();
  detector.successors = {column_of<Place>(successors_).read_only(),
                         {column_of<ModuleId>(successor_starts_).read_only()}};
  detector.thresholds = column_of<Place>(models.thresholds).read_only();
  warnings = warnings_of_setup(detector, models);
}

void Setup::connect_modules(const Executor& executor) {
  const Connector prompt(geometry, layers_, detector.cuts);
  const Connector displaced(geometry, layers_, detector.displaced_cuts);
  std::vector<std::vector<Range<ModuleId>>> runs(frames_.size());
  executor.for_each(frames_.size(), [&](std::size_t module) {
    const Connector& connector = sees_displaced(frames_[module], detector.settings) ? displaced : prompt;
    for (const ModuleId next : connector.successors_of(ModuleId::at(module))) {
      if (runs[module].empty() || runs[module].back().stop != next) runs[module].push_back({next, next});
      ++runs[module].back().stop;
    }
  });
  for (const std::vector<Range<ModuleId>>& own : runs) {
    append(successors_, own);
    successor_starts_.push_back(successors_.size());
  }
}

}  // namespace driftline::lst
