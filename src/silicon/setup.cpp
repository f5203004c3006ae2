#include "silicon/setup.hpp"

#include <algorithm>
#include <format>

#include "driftline/error.hpp"
#include "silicon/rules/classifier.hpp"

namespace driftline::silicon {
namespace {

Settings checked(Settings settings, const Conditions& conditions) {
  if (conditions.field_map) settings.field = conditions.field_map->at(0, 0).bz;
  if (conditions.field_map) naming(conditions.field_map->name(), [&] { check(settings); });
  check(settings);
  return settings;
}

Networks checked(Networks networks) {
  constexpr std::array<std::size_t, network_roles.size()> inputs{seed_features, track_features, hit_features};
  for (std::size_t role = 0; role < inputs.size(); ++role) {
    const nn::Network& network = networks.*network_roles[role].network;
    if (network.layers.empty()) throw InputError(std::format("the {} is missing", network_roles[role].name));
    if (network.inputs() != inputs[role] || network.outputs() != 1) {
      throw InputError(std::format("the {} has {} inputs and {} outputs, and must have {} and 1",
                                   network_roles[role].name, network.inputs(), network.outputs(), inputs[role]));
    }
  }
  return networks;
}

float logit_of(float probability) { return logarithm(probability / (1 - probability)); }

}  // namespace

Setup::Setup(Geometry own_geometry, const Settings& own_settings, Networks own_networks, Conditions own_conditions)
    : geometry(std::move(own_geometry)),
      conditions(std::move(own_conditions)),
      settings(checked(own_settings, conditions)),
      networks(checked(std::move(own_networks))),
      layout(layout_of(geometry, settings)),
      plan_(settings, layout.sheets) {
  const tracking::FieldGrid field = field_grid();
  detector.environment = {field,
                          {settings.energy_loss, field.central, field.varies()},
                          {cm_per_mm * settings.beam_x, cm_per_mm * settings.beam_y, 0},
                          settings.beam_pipe_material,
                          settings.field_error};
  detector.sheets = column_of<LayerId>(layout.sheets).read_only();
  detector.passes = plan_.passes();
  detector.refines = settings.effort > 1;
  detector.min_pt = settings.min_pt;
  detector.min_track_score = logit_of(settings.min_track_score);
  detector.min_hit_score = logit_of(settings.min_hit_score);
  detector.min_hits = settings.min_hits;
  list_modules();
  shape_cells();
}

void Setup::list_modules() {
  const auto error_of = [](float pitch, float otherwise) {
    constexpr float per_root_twelve = 0.28867513F;
    return cm_per_mm * (pitch > 0 ? per_root_twelve * pitch : otherwise);
  };
  int volume = 0;
  for (const Module& module : geometry.modules()) {
    if (!modules_.empty() && module.volume_id != geometry.modules()[modules_.size() - 1].volume_id) ++volume;
    modules_.push_back({{cm_per_mm * module.centre.x, cm_per_mm * module.centre.y, cm_per_mm * module.centre.z},
                        cm_per_mm * module.min_half_u,
                        cm_per_mm * module.max_half_u,
                        cm_per_mm * module.half_v,
                        error_of(module.pitch_u, settings.hit_error_u),
                        error_of(module.pitch_v, settings.hit_error_v),
                        layout.layer_of_module[modules_.size()],
                        volume});
    const bool has_cells = settings.cluster_shapes && module.pitch_u > 0 && module.pitch_v > 0;
    sensors_.push_back({module.u, module.v, has_cells ? module.thickness / module.pitch_u : 0,
                        has_cells ? module.thickness / module.pitch_v : 0});
  }
  detector.volumes = {volume + 1};
  detector.modules = column_of<ModuleId>(modules_).read_only();
  detector.sensors = column_of<ModuleId>(sensors_).read_only();
}

void Setup::shape_cells() {
  // No result depends on these.
  constexpr int barrel_columns = 48;
  constexpr int disk_columns = 12;
  CellId first{0};
  for (const Sheet<float>& sheet : layout.sheets) {
    const int columns = sheet.shape.side == 0 ? barrel_columns : disk_columns;
    cells_.push_back(
        {first, columns, sheet.shape.low, (1 << LayerCells::step_bits) / (sheet.shape.high - sheet.shape.low)});
    first = first + columns * LayerCells::rows;
  }
  detector.cells = column_of<LayerId>(cells_).read_only();
  detector.all_cells = {first.value};
}

tracking::FieldGrid Setup::field_grid() {
  if (!conditions.field_map) return {tracking::gev_per_tesla_cm * settings.field};
  const FieldMap& map = *conditions.field_map;
  tracking::Layer all{};
  for (const Module& module : geometry.modules()) {
    all.radius.include(cm_per_mm * tracking::transverse(module.centre));
    all.z.include(cm_per_mm * module.centre.z);
  }
  std::vector<FieldPoint> in_cm(map.points().begin(), map.points().end());
  for (FieldPoint& point : in_cm) point = {cm_per_mm * point.r, cm_per_mm * point.z, point.br, point.bz};
  return tracking::grid_of(FieldMap(std::move(in_cm), map.name()), {&all, 1}, field_nodes_, {"mm", 1 / cm_per_mm});
}

}  // namespace driftline::silicon
