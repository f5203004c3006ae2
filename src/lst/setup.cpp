#include "lst/setup.hpp"

#include <algorithm>
#include <utility>

#include "lst/detector/connections.hpp"

namespace driftline::lst {
namespace {

constexpr float gev_per_tesla_cm = 0.00299792458F;
constexpr float highland_gev = 0.0136F;

Cuts windows_of(const Settings& settings) {
  check(settings);
  const float pt_per_radius = gev_per_tesla_cm * settings.field;
  return {.pt_per_radius = pt_per_radius,
          .max_curvature = pt_per_radius / settings.min_pt,
          .luminous_length = settings.luminous_length,
          .max_impact = settings.max_impact,
          .scattering = squared(highland_gev / pt_per_radius),
          .layer_material = settings.layer_material,
          .gap_material = settings.gap_material,
          .pixel_material = settings.pixel_material,
          .alignment_variance = squared(settings.alignment),
          .mini_doublet_sigmas = settings.mini_doublet_sigmas,
          .pointing_sigmas = settings.pointing_sigmas,
          .segment_sigmas = settings.segment_sigmas,
          .triplet_sigmas = settings.triplet_sigmas,
          .quintuplet_sigmas = settings.quintuplet_sigmas,
          .seed_sigmas = settings.seed_sigmas};
}

int anchor_sensor(const Module& module) {
  const auto& [behind, before] = module.sensors;
  if (behind.cell_length != before.cell_length) return behind.cell_length < before.cell_length ? 0 : 1;
  return dot(cross(module.across, module.along), module.centre) > 0 ? 0 : 1;
}

ModuleFrame frame_of(const Module& module, const Settings& settings) {
  const auto variance_of = [&](float cell) { return squared(settings.resolution_scale * cell) / 12; };
  const Sensor& anchor = module.sensors[anchor_sensor(module)];
  const Sensor& partner = module.sensors[1 - anchor_sensor(module)];
  const Vector3<float> normal = cross(module.across, module.along);
  const float step = anchor_sensor(module) == 0 ? module.gap : -module.gap;
  const float alignment = squared(settings.alignment);
  return {
      .centre = sheared(module.centre, step / 2, normal),
      .across = module.across,
      .along = module.along,
      .normal = normal,
      .step = step,
      .half_width = module.width / 2,
      .half_length = module.length / 2,
      .along_reach = (anchor.cell_length + partner.cell_length) / 2 + anchor.pitch,
      .pair_error = square_root(variance_of(anchor.pitch) + variance_of(partner.pitch)),
      .across_variance = {variance_of(anchor.pitch) + alignment, variance_of(partner.pitch) + alignment},
      .along_variance = {variance_of(anchor.cell_length) + alignment, variance_of(partner.cell_length) + alignment}};
}

Cuts widened(Cuts cuts, const Settings& settings) {
  cuts.luminous_length = std::max(cuts.luminous_length, settings.displaced_length);
  cuts.max_impact = std::max(cuts.max_impact, settings.displaced_impact);
  return cuts;
}

}  // namespace

Setup::Setup(Geometry tracker, const Settings& chosen, const Networks& networks, const Execution& execution,
             const Executor& executor)
    : geometry(std::move(tracker)),
      settings(chosen),
      cuts(windows_of(chosen)),
      displaced_cuts(widened(cuts, chosen)),
      models(networks, chosen),
      form(execution.backend == Backend::reference ? reference_form() : cpu::form_for(execution.instruction_set)),
      evaluate(execution),
      slots(2 * geometry.modules().size()),
      layers(layers_of(geometry, layer_indices)),
      successors(geometry.modules().size()) {
  for (const Module& module : geometry.modules()) {
    const auto first_slot = static_cast<std::int32_t>(2 * frames.size());
    slots.add(module.sensors[anchor_sensor(module)].id, first_slot);
    slots.add(module.sensors[1 - anchor_sensor(module)].id, first_slot + 1);
    frames.push_back(frame_of(module, settings));
    module_layers.push_back(
        static_cast<std::uint8_t>(std::ranges::find(layers, module.layer, &Layer::number) - layers.begin()));
  }
  const Connector prompt(geometry, layers, cuts);
  const Connector displaced(geometry, layers, displaced_cuts);
  executor.for_each(frames.size(), [&](std::size_t module) {
    std::vector<Range>& stretches = successors[module];
    for (const std::int32_t next : (&windows_from(module) == &cuts ? prompt : displaced).successors_of(module)) {
      if (stretches.empty() || stretches.back().end != next) stretches.push_back({next, next});
      ++stretches.back().end;
    }
  });
}

}  // namespace driftline::lst
