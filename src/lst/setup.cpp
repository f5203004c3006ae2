#include "lst/setup.hpp"

#include <utility>

#include "lst/connections.hpp"

namespace driftline::lst {
namespace {

constexpr float gev_per_tesla_cm = 0.00299792458F;
constexpr float highland_gev = 0.0136F;

Windows windows_of(Settings settings) {
  for (const Setting& setting : describe(settings)) setting.check();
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
  return {.centre = module.centre,
          .across = module.across,
          .along = module.along,
          .normal = cross(module.across, module.along),
          .step = anchor_sensor(module) == 0 ? module.gap : -module.gap,
          .along_reach = (anchor.cell_length + partner.cell_length) / 2,
          .pair_error = square_root(variance_of(anchor.pitch) + variance_of(partner.pitch)),
          .across_variance = variance_of(anchor.pitch) + squared(settings.alignment),
          .along_variance = variance_of(anchor.cell_length) + squared(settings.alignment)};
}

}  // namespace

Setup::Setup(Geometry tracker, const Settings& chosen, const Networks& networks, const Execution& execution, const Executor& executor)
    : geometry(std::move(tracker)),
      settings(chosen),
      windows(windows_of(chosen)),
      models(networks, chosen),
      form(execution.backend == Backend::reference ? reference_form() : cpu::form_for(execution.instruction_set)),
      evaluate(execution),
      slots(2 * geometry.modules().size()),
      successors(connect_modules(geometry, windows, executor)) {
  for (const Module& module : geometry.modules()) {
    const auto first_slot = static_cast<std::int32_t>(2 * frames.size());
    slots.add(module.sensors[anchor_sensor(module)].id, first_slot);
    slots.add(module.sensors[1 - anchor_sensor(module)].id, first_slot + 1);
    frames.push_back(frame_of(module, settings));
  }
}

}  // namespace driftline::lst
