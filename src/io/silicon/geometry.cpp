#include "driftline/io/silicon/geometry.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "io/table/builder.hpp"
#include "io/table/load.hpp"
#include "tracking/vector.hpp"

namespace driftline::io {
namespace {

using DetectorAxis = silicon::Vector3<float>;

template <class Record, class Value, std::size_t Count>
using NamedFields = std::array<std::pair<const char*, Value Record::*>, Count>;

constexpr NamedFields<silicon::Module, std::uint32_t, 3> detector_ids{{{"volume_id", &silicon::Module::volume_id},
                                                                       {"layer_id", &silicon::Module::layer_id},
                                                                       {"module_id", &silicon::Module::module_id}}};
constexpr NamedFields<silicon::Module, float, 3> detector_outline{{{"module_minhu", &silicon::Module::min_half_u},
                                                                   {"module_maxhu", &silicon::Module::max_half_u},
                                                                   {"module_hv", &silicon::Module::half_v}}};
constexpr NamedFields<silicon::Module, float, 4> detector_extras{{{"module_t", &silicon::Module::thickness},
                                                                  {"pitch_u", &silicon::Module::pitch_u},
                                                                  {"pitch_v", &silicon::Module::pitch_v},
                                                                  {"module_material", &silicon::Module::material}}};

struct FrameColumns {
  float DetectorAxis::* part;
  const char* centre;
  const char* u;
  const char* v;
  const char* w;
};
constexpr std::array<FrameColumns, 3> detector_frame{{{&DetectorAxis::x, "cx", "rot_xu", "rot_xv", "rot_xw"},
                                                      {&DetectorAxis::y, "cy", "rot_yu", "rot_yv", "rot_yw"},
                                                      {&DetectorAxis::z, "cz", "rot_zu", "rot_zv", "rot_zw"}}};
constexpr std::array<const char*, 4> bound_columns{"bound_param0", "bound_param1", "bound_param2", "bound_param3"};

std::vector<WantedColumn> detector_columns() {
  constexpr auto number = WantedColumn::Type::float32;
  std::vector<WantedColumn> wanted{{"bounds_type", if_present}};
  for (const auto& field : detector_ids) wanted.push_back({field.first});
  for (const FrameColumns& axis : detector_frame) {
    for (const char* name : {axis.centre, axis.u, axis.v}) wanted.push_back({name, true, number});
  }
  for (const auto& field : detector_outline) wanted.push_back({field.first, if_present, number});
  for (const auto& field : detector_extras) wanted.push_back({field.first, if_present, number});
  for (const char* name : bound_columns) wanted.push_back({name, if_present, number});
  return wanted;
}

template <class Value, class Place>
void fill_modules(std::vector<silicon::Module>& modules, std::span<const Value> values, Place place) {
  for (std::size_t row = 0; row < modules.size(); ++row) std::invoke(place, modules[row]) = values[row];
}

/// ACTS gives a rectangle by its corners, and a trapezoid by its two half widths, its half length and a rotation.
void take_acts_bounds(Columns& columns, std::vector<silicon::Module>& modules) {
  constexpr int rectangle = 6;
  constexpr int trapezoid = 7;
  const auto types = columns.get<std::int32_t>("bounds_type");
  std::array<std::span<const float>, bound_columns.size()> bounds;
  std::ranges::transform(bound_columns, bounds.begin(), [&](const char* name) { return columns.get<float>(name); });
  for (std::size_t row = 0; row < modules.size(); ++row) {
    silicon::Module& module = modules[row];
    if (module.module_id == 0) continue;
    const auto [a, b, c, d] = std::array{bounds[0][row], bounds[1][row], bounds[2][row], bounds[3][row]};
    const bool is_rectangle = types[row] == rectangle && a == -c && b == -d;
    // Before ACTS had the rotation, it wrote the -1 of an unused parameter.
    if (!is_rectangle && (types[row] != trapezoid || (d != 0 && d != -1))) {
      throw InputError(
          std::format("row {}: a module must be a centred rectangle (bounds_type 6) or an unrotated "
                      "trapezoid (7), not of type {} with the bounds {}, {}, {}, {}",
                      row, types[row], a, b, c, d));
    }
    module.min_half_u = is_rectangle ? c : a;
    module.max_half_u = is_rectangle ? c : b;
    module.half_v = is_rectangle ? d : c;
  }
  // Layers and portals are among its surfaces.
  std::erase_if(modules, [](const silicon::Module& module) { return module.module_id == 0; });
}

std::vector<silicon::Module> detector_modules(Columns& columns) {
  std::vector<silicon::Module> modules(columns.size());
  for (const auto& [name, field] : detector_ids) fill_modules(modules, columns.get<std::uint32_t>(name), field);
  for (const FrameColumns& axis : detector_frame) {
    for (const auto& column : NamedFields<silicon::Module, DetectorAxis, 3>{
             {{axis.centre, &silicon::Module::centre}, {axis.u, &silicon::Module::u}, {axis.v, &silicon::Module::v}}})
      fill_modules(modules, columns.get<float>(column.first),
                   [&](silicon::Module& module) -> float& { return module.*column.second.*axis.part; });
  }
  for (const auto& [name, field] : detector_extras) {
    fill_modules(modules, columns.get_or_zeros<float>(name), field);
    // That is how ACTS says that it does not know.
    for (silicon::Module& module : modules) module.*field = module.*field == -1 ? 0 : module.*field;
  }
  if (columns.has("bounds_type") && !columns.has("module_hv")) {
    take_acts_bounds(columns, modules);
  } else {
    for (const auto& [name, field] : detector_outline) fill_modules(modules, columns.get<float>(name), field);
  }
  return modules;
}

}  // namespace

silicon::Geometry load_detectors(const TableSource& source) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  const std::string name = "the geometry" + (path != nullptr ? " " + path->string() : "");
  return load(source, detector_columns(), "row",
              [&](Columns columns) { return silicon::Geometry(detector_modules(columns), name); },
              {silicon::max_modules, "modules"});
}

Table detector_table(const silicon::Geometry& geometry) {
  const auto modules = geometry.modules();
  TableBuilder table;
  for (const auto& [name, field] : detector_ids) table.add(name, modules, field);
  for (const FrameColumns& axis : detector_frame)
    table.add(axis.centre, modules, [&](const silicon::Module& module) { return module.centre.*axis.part; });
  for (const FrameColumns& axis : detector_frame) {
    table.add(axis.u, modules, [&](const silicon::Module& module) { return module.u.*axis.part; })
        .add(axis.v, modules, [&](const silicon::Module& module) { return module.v.*axis.part; })
        .add(axis.w, modules, [&](const silicon::Module& module) { return cross(module.u, module.v).*axis.part; });
  }
  const auto add = [&](std::span<const std::pair<const char*, float silicon::Module::*>> fields) {
    for (const auto& [name, field] : fields) table.add(name, modules, field);
  };
  add(std::span(detector_extras).first(1));
  add(detector_outline);
  add(std::span(detector_extras).subspan(1));
  return table.table();
}

}  // namespace driftline::io
