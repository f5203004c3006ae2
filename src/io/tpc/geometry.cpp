#include "driftline/io/tpc/geometry.hpp"

#include <cmath>
#include <format>

#include "io/table/builder.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

/// ALICE's published tables of rows do not mention the gap between its chambers.
void adopt_alice_chambers(std::vector<tpc::PadRow>& rows) {
  const tpc::Geometry alice = tpc::Geometry::alice();
  if (std::ssize(rows) != alice.rows()) return;
  for (int row = 0; row < alice.rows(); ++row) {
    if (rows[row].pads != alice.pads(row)) return;
  }
  for (int row = 0; row < alice.rows(); ++row) rows[row].chamber = alice.row(row).chamber;
}

tpc::Geometry pad_plane_in(Columns columns) {
  const auto row = columns.get<std::uint16_t>("row");
  const auto pads = columns.get<std::int32_t>("pads");
  const auto region = columns.get_or_zeros<std::int32_t>("region");
  const auto x = columns.get_or_zeros<double>("x");
  const auto width = columns.get_or_zeros<double>("pad_width");
  const auto height = columns.get_or_zeros<double>("pad_height");
  const auto chamber = columns.get_or_zeros<std::int32_t>("chamber");
  std::vector<tpc::PadRow> rows(columns.size());
  std::vector<bool> seen(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (row[i] >= rows.size() || seen[row[i]]) {
      throw InputError(
          std::format("entry {} is row {}, but the rows must be 0 to {}, each once", i, row[i], rows.size() - 1));
    }
    seen[row[i]] = true;
    rows[row[i]] = {pads[i], region[i], x[i], width[i], height[i], chamber[i]};
  }
  if (!columns.has("chamber")) adopt_alice_chambers(rows);
  return tpc::Geometry(std::move(rows));
}

std::vector<tpc::PadValue> pad_values_in(Columns& columns, std::string_view name) {
  const auto sector = columns.get_or_zeros<std::uint8_t>("sector");
  const auto row = columns.get<std::uint16_t>("row");
  const auto pad = columns.get<std::uint16_t>("pad");
  const auto value = columns.get<float>(name);
  std::vector<tpc::PadValue> values(columns.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(value[i]))
      throw InputError(std::format("entry {}: the {} is {}, not a finite number", i, name, value[i]));
    values[i] = {{sector[i], row[i], pad[i]}, value[i]};
  }
  return values;
}

}  // namespace

tpc::Geometry load_pad_plane(const TableSource& source) {
  if (const auto* path = std::get_if<std::filesystem::path>(&source); path != nullptr && *path == "alice")
    return tpc::Geometry::alice();
  std::vector<WantedColumn> wanted{{"row"}, {"pads"}};
  for (const char* name : {"region", "chamber", "x", "pad_width", "pad_height"}) wanted.push_back({name, if_present});
  return load(source, wanted, "entry", pad_plane_in);
}

Table pad_row_table(const tpc::Geometry& geometry) {
  const auto numbers = std::views::iota(0, geometry.rows());
  const auto rows = numbers | std::views::transform([&](int row) -> const tpc::PadRow& { return geometry.row(row); });
  return TableBuilder()
      .add("row", numbers, std::identity())
      .add("pads", rows, &tpc::PadRow::pads)
      .add("region", rows, &tpc::PadRow::region)
      .add("chamber", rows, &tpc::PadRow::chamber)
      .add("x", rows, &tpc::PadRow::x)
      .add("pad_width", rows, &tpc::PadRow::pad_width)
      .add("pad_height", rows, &tpc::PadRow::pad_height)
      .table();
}

std::vector<tpc::PadValue> load_pad_values(const TableSource& source, std::string_view column) {
  return load(source, {{"sector", if_present}, {"row"}, {"pad"}, {column, true, WantedColumn::Type::float32}}, "entry",
              [&](Columns columns) { return pad_values_in(columns, column); });
}

}  // namespace driftline::io
