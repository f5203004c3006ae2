#include "driftline/io/lst/geometry.hpp"

#include <string>
#include <type_traits>

#include "driftline/error.hpp"
#include "io/lst/cms/tracker.hpp"
#include "io/table/builder.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

/// Calls `visit(name, field)` for each column, where `field(module)` is a reference to the column's value.
template <class Visit>
void for_each_column(Visit visit) {
  visit("id", [](auto& module) -> auto& { return module.id; });
  visit("layer", [](auto& module) -> auto& { return module.layer; });
  visit("x", [](auto& module) -> auto& { return module.centre.x; });
  visit("y", [](auto& module) -> auto& { return module.centre.y; });
  visit("z", [](auto& module) -> auto& { return module.centre.z; });
  visit("across_x", [](auto& module) -> auto& { return module.across.x; });
  visit("across_y", [](auto& module) -> auto& { return module.across.y; });
  visit("across_z", [](auto& module) -> auto& { return module.across.z; });
  visit("along_x", [](auto& module) -> auto& { return module.along.x; });
  visit("along_y", [](auto& module) -> auto& { return module.along.y; });
  visit("along_z", [](auto& module) -> auto& { return module.along.z; });
  visit("width", [](auto& module) -> auto& { return module.width; });
  visit("length", [](auto& module) -> auto& { return module.length; });
  visit("gap", [](auto& module) -> auto& { return module.gap; });
  visit("sensor_0", [](auto& module) -> auto& { return module.sensors[0].id; });
  visit("sensor_1", [](auto& module) -> auto& { return module.sensors[1].id; });
  visit("pitch_0", [](auto& module) -> auto& { return module.sensors[0].pitch; });
  visit("pitch_1", [](auto& module) -> auto& { return module.sensors[1].pitch; });
  visit("cell_length_0", [](auto& module) -> auto& { return module.sensors[0].cell_length; });
  visit("cell_length_1", [](auto& module) -> auto& { return module.sensors[1].cell_length; });
}

template <class Field>
using ValueOf = std::remove_cvref_t<std::invoke_result_t<Field, lst::Module&>>;

std::vector<WantedColumn> wanted_columns() {
  using Type = WantedColumn::Type;
  std::vector<WantedColumn> wanted;
  for_each_column([&]<class Field>(std::string_view name, Field) {
    wanted.push_back({name, true, std::is_same_v<ValueOf<Field>, float> ? Type::float32 : Type::number});
  });
  return wanted;
}

lst::Geometry tracker_in(const Table& table) {
  Columns columns(table, "entry");
  std::vector<lst::Module> modules(columns.size());
  for_each_column([&]<class Field>(std::string_view name, Field field) {
    const auto values = columns.get<ValueOf<Field>>(name);
    for (std::size_t i = 0; i < modules.size(); ++i) field(modules[i]) = values[i];
  });
  return lst::Geometry(std::move(modules));
}

}  // namespace

lst::Geometry load_tracker(const TableSource& source) {
  if (const Table* table = std::get_if<Table>(&source)) return tracker_in(*table);
  const auto& path = std::get<fs::path>(source);
  if (path == "builtin") return lst::Geometry::builtin();
  return naming(path.string(), [&] {
    if (fs::is_directory(path)) return cms::read_folder(path);
    if (!fs::exists(path)) throw InputError("no such file or folder (the built-in tracker is called builtin)");
    return tracker_in(read_any_table(path, wanted_columns(), {lst::max_modules, "modules"}));
  });
}

Table module_table(const lst::Geometry& geometry) {
  TableBuilder builder;
  for_each_column(
      [&](std::string_view name, auto field) { builder.add(std::string(name), geometry.modules(), field); });
  return builder.table();
}

}  // namespace driftline::io
