#include "lst/setup.hpp"

#include <algorithm>
#include <utility>

#include "driftline/error.hpp"
#include "lst/checks/warnings.hpp"
#include "lst/detector/connections.hpp"

namespace driftline::lst {
namespace {

/// With the field of the map at the origin, if there is one.
Settings checked(Settings settings, const std::optional<FieldMap>& map) {
  check(settings);
  if (!map) return settings;
  settings.field = map->at(0, 0).bz;
  naming(map->name() + " at the origin", [&] { check(settings); });
  return settings;
}

/// `strongest_field` is as Field::axial.
Cuts cuts_for(const Settings& settings, float strongest_field) {
  constexpr float highland_gev = 0.0136F;
  return {.max_curvature = strongest_field / settings.min_pt,
          .luminous_length = settings.luminous_length,
          .max_impact = settings.max_impact,
          .mini_doublet_sigmas = settings.mini_doublet_sigmas,
          .pointing_sigmas = settings.pointing_sigmas,
          .segment_sigmas = settings.segment_sigmas,
          .triplet_sigmas = settings.triplet_sigmas,
          .scattering = squared(highland_gev / strongest_field),
          .layer_material = settings.layer_material};
}

Cuts widened(Cuts cuts, const Settings& settings) {
  cuts.luminous_length = std::max(cuts.luminous_length, settings.displaced_length);
  cuts.max_impact = std::max(cuts.max_impact, settings.displaced_impact);
  return cuts;
}

AzimuthUnits azimuth_units_for(std::span<const ModuleFrame<float>> frames, const Cuts& cuts) {
  constexpr float steepening = 3;  // Margin: on the threshold's u at the beam line, for tracks that curl or miss that.
  float extent = 1;
  for (const ModuleFrame<float>& frame : frames) {
    extent = std::max(
        extent, std::max(transverse(frame.centre), magnitude(frame.centre.z)) + frame.half_width + frame.half_length);
  }
  return AzimuthUnits::for_tracker(extent, steepening * cuts.max_curvature / 2);
}

std::vector<NumberedSurface> surfaces_of(const Geometry& geometry) {
  std::vector<NumberedSurface> surfaces;
  for (const Module& module : geometry.modules()) surfaces.push_back({surface_of(module), module.layer});
  return surfaces;
}

int anchor_sensor(const Module& module) {
  const auto& [behind, before] = module.sensors;
  if (behind.cell_length != before.cell_length) return behind.cell_length < before.cell_length ? 0 : 1;
  return dot(cross(module.across, module.along), module.centre) > 0 ? 0 : 1;
}

ModuleFrame<float> frame_of(const Module& module, const Settings& settings) {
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

Surface<float> surface_of(const Module& module) {
  return {module.centre,    module.across,    module.along, cross(module.across, module.along),
          module.width / 2, module.length / 2};
}

Setup::Setup(Geometry tracker, const Settings& settings, const Networks& networks, const Executor& executor,
             Conditions given)
    : geometry(std::move(tracker)),
      conditions(std::move(given)),
      layers(surfaces_of(geometry)),
      material(conditions.material, layers.all().all(), settings),
      detector{checked(settings, conditions.field_map)},
      models(networks, settings),
      sensors_(2 * geometry.modules().size()) {
  for (const Module& module : geometry.modules()) {
    const ModuleId id = ModuleId::at(frames_.size());
    sensors_.add(module.sensors[anchor_sensor(module)].id, anchors_of(id).value);
    sensors_.add(module.sensors[1 - anchor_sensor(module)].id, partners_of(id).value);
    frames_.push_back(frame_of(module, settings));
    sees_displaced_.push_back(transverse(frames_.back().centre) >= settings.displaced_radius ? 1 : 0);
  }
  detector.layers = layers.all();
  take_field();
  take_material();
  connect_modules(executor);
  detector.sensors = sensors_.view();
  detector.frames = column_of<ModuleId>(frames_).read_only();
  detector.sees_displaced = column_of<ModuleId>(sees_displaced_).read_only();
  detector.layer_of = layers.by_module();
  detector.successors = {column_of<Place>(successors_).read_only(),
                         {column_of<ModuleId>(successor_starts_).read_only()}};
  detector.thresholds = column_of<Place>(models.thresholds).read_only();
  warnings = warnings_of_setup(settings, detector, conditions, models);
}

void Setup::take_field() {
  const Settings& settings = detector.settings;
  detector.field = conditions.field_map ? grid_of(*conditions.field_map, detector.layers.all(), field_nodes_)
                                        : FieldGrid{gev_per_tesla_cm * settings.field};
  detector.pt_per_radius = magnitude(detector.field.central);
  float strongest = detector.pt_per_radius;
  for (const ModuleFrame<float>& frame : frames_)
    strongest = std::max(strongest, magnitude(detector.field.at(frame.centre).axial));
  detector.cuts = cuts_for(settings, strongest);
  detector.displaced_cuts = widened(detector.cuts, settings);
  detector.azimuth_units = azimuth_units_for(frames_, detector.cuts);
}

void Setup::take_material() {
  constexpr float inner_layers = 3;  // Those of a quadruplet.
  Interval radii;
  for (const Module& module : geometry.modules()) {
    const auto [thickness, gap] = material.at(module.layer, magnitude(seen_from_origin(module.centre).eta));
    surroundings_.push_back({thickness, gap, detector.field.at(module.centre)});
    radii.include(transverse(module.centre));
    constexpr float least_radius = 0.1F;  // Margin, in cm: against a division by zero.
    const float size = std::hypot(module.width, module.length) / 2;
    detector.steepest_cot =
        std::max(detector.steepest_cot, (magnitude(module.centre.z) + size + detector.cuts.luminous_length) /
                                            std::max(transverse(module.centre) - size, least_radius));
  }
  for (int bin = 0; bin < PixelMaterial<float>::eta_bins; ++bin) {
    const float eta = (to_float(bin) + 0.5F) * PixelMaterial<float>::eta_bin_width;
    pixel_materials_.push_back({material.at(first_pixel_disk, eta), material.at(first_pixel_barrel, eta),
                                material.at(inner_pixel_layers, eta), material.at(last_pixel_layer, eta)});
  }
  detector.module_surroundings = column_of<ModuleId>(surroundings_).read_only();
  detector.pixel_materials = column_of<Place>(pixel_materials_).read_only();
  detector.innermost_radius = radii.low;
  const PixelMaterial<float>& central = pixel_materials_.front();
  detector.inner_gap = central.last.gap + (inner_layers * central.inner.thickness + central.last.thickness) / radii.low;
  detector.model = {.energy_loss = detector.settings.energy_loss,
                    .central_field = detector.field.central,
                    .field_varies = detector.field.varies()};
}

void Setup::connect_modules(const Executor& executor) {
  const Connector prompt(geometry, detector.layers.all(), detector.cuts);
  const Connector displaced(geometry, detector.layers.all(), detector.displaced_cuts);
  std::vector<std::vector<Range<ModuleId>>> runs(frames_.size());
  executor.for_each(frames_.size(), [&](std::size_t module) {
    const Connector& connector = sees_displaced_[module] != 0 ? displaced : prompt;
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
