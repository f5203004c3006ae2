#include "driftline/io/lst/conditions.hpp"

#include "io/table/builder.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

using lst::FieldPoint;
using lst::MaterialRegion;

template <class Record>
using FloatColumns = std::array<std::pair<const char*, float Record::*>, 4>;

constexpr FloatColumns<FieldPoint> field_columns{
    {{"r", &FieldPoint::r}, {"z", &FieldPoint::z}, {"br", &FieldPoint::br}, {"bz", &FieldPoint::bz}}};
constexpr FloatColumns<MaterialRegion> material_columns{{{"abs_eta_low", &MaterialRegion::abs_eta_low},
                                                         {"abs_eta_high", &MaterialRegion::abs_eta_high},
                                                         {"module", &MaterialRegion::module},
                                                         {"gap", &MaterialRegion::gap}}};

template <class Record>
std::vector<WantedColumn> wanted_with(const FloatColumns<Record>& fields, std::vector<WantedColumn> wanted) {
  for (const auto& field : fields) wanted.push_back({field.first, true, WantedColumn::Type::float32});
  return wanted;
}

template <class Record>
std::vector<Record> records_in(Columns& columns, const FloatColumns<Record>& fields) {
  std::vector<Record> records(columns.size());
  for (const auto& [name, member] : fields) {
    const auto values = columns.get<float>(name);
    for (std::size_t row = 0; row < records.size(); ++row) records[row].*member = values[row];
  }
  return records;
}

template <class Record>
Table table_with(TableBuilder table, std::span<const Record> records, const FloatColumns<Record>& fields) {
  for (const auto& [name, member] : fields) table.add(name, records, member);
  return table.table();
}

}  // namespace

lst::FieldMap load_field_map(const TableSource& source) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  const std::string name = "the field map" + (path != nullptr ? " " + path->string() : "");
  return load(source, wanted_with(field_columns, {}), "point",
              [&](Columns columns) { return lst::FieldMap(records_in(columns, field_columns), name); },
              {tracking::max_field_points, "points"});
}

Table field_table(const lst::FieldMap& map) { return table_with({}, map.points(), field_columns); }

lst::Material load_material(const TableSource& source) {
  const auto convert = [](Columns columns) {
    std::vector<MaterialRegion> regions = records_in(columns, material_columns);
    const auto layers = columns.get<std::int32_t>("layer");
    for (std::size_t row = 0; row < regions.size(); ++row) regions[row].layer = layers[row];
    return lst::Material(std::move(regions));
  };
  return load(source, wanted_with(material_columns, {{"layer"}}), "region", convert,
              {tracking::max_material_regions, "regions"});
}

Table material_table(const lst::Material& material) {
  return table_with(TableBuilder().add("layer", material.regions(), &MaterialRegion::layer), material.regions(),
                    material_columns);
}

}  // namespace driftline::io
