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

template <class T>
std::span<const T> finite(std::span<const T> values, std::string_view name) {
  const auto fault = std::ranges::find_if_not(values, [](T value) { return std::isfinite(value); });
  if (fault == values.end()) return values;
  throw InputError(std::format("entry {}: the {} is {}, not a finite number", fault - values.begin(), name, *fault));
}

tpc::Geometry pad_plane_in(Columns columns) {
  const auto row = columns.get<std::uint16_t>("row");
  const auto pads = columns.get<std::int32_t>("pads");
  const auto region = columns.get_or_zeros<std::int32_t>("region");
  const auto x = finite(columns.get_or_zeros<double>("x"), "x");
  const auto width = finite(columns.get_or_zeros<double>("pad_width"), "pad_width");
  const auto height = finite(columns.get_or_zeros<double>("pad_height"), "pad_height");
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

struct PadTable {
  std::vector<tpc::PadValue> values;
  bool has_sectors = true;
};

PadTable pad_table_in(const TableSource& source, std::string_view name) {
  const std::vector<WantedColumn> wanted{
      {"sector", if_present}, {"row"}, {"pad"}, {name, true, WantedColumn::Type::float32}};
  return load(source, wanted, "entry", [&](Columns columns) {
    const auto sector = columns.get_or_zeros<std::uint8_t>("sector");
    const auto row = columns.get<std::uint16_t>("row");
    const auto pad = columns.get<std::uint16_t>("pad");
    const auto value = finite(columns.get<float>(name), name);
    std::vector<tpc::PadValue> values(columns.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = {{sector[i], row[i], pad[i]}, value[i]};
    return PadTable{std::move(values), columns.has("sector")};
  });
}

PadTable gain_table_in(const TableSource& source) {
  try {
    return pad_table_in(source, "gain");
  } catch (const InputError& error) {
    const auto* path = std::get_if<std::filesystem::path>(&source);
    if (path == nullptr || path->extension() != ".root") throw;
    throw InputError(std::format("{}; a map of O2's needs --gain-map", error.what()));
  }
}

}  // namespace

tpc::Geometry load_pad_plane(const TableSource& source) {
  if (const auto* path = std::get_if<std::filesystem::path>(&source); path != nullptr && *path == "alice")
    return tpc::Geometry::alice();
  std::vector<WantedColumn> wanted{{"row"}, {"pads"}};
  for (const char* name : {"region", "chamber", "x", "pad_width", "pad_height"}) wanted.push_back({name, if_present});
  return load(source, wanted, "entry", pad_plane_in, {tpc::max_rows, "pad rows"});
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
  return pad_table_in(source, column).values;
}

tpc::Calibration load_calibration(const std::optional<TableSource>& gains,
                                  const std::optional<TableSource>& pedestals) {
  PadTable gain = gains ? gain_table_in(*gains) : PadTable{};
  PadTable pedestal = pedestals ? pad_table_in(*pedestals, "pedestal") : PadTable{};
  return {std::move(gain.values), std::move(pedestal.values), !gain.has_sectors, !pedestal.has_sectors};
}

}  // namespace driftline::io
