#include "driftline/io/tpc_input.hpp"

#include <array>
#include <cmath>
#include <format>

#include "driftline/error.hpp"
#include "driftline/io/tpc_job.hpp"
#include "driftline/tpc/cluster.hpp"
#include "io/dense_digits.hpp"
#include "io/load.hpp"
#include "io/tpc_digit_columns.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;
using Type = WantedColumn::Type;
constexpr bool optional = false;

LoadedDigits digits_in(Columns given) {
  const auto columns = std::make_shared<Columns>(std::move(given));
  tpc::DigitView view{columns->get_or_zeros<std::uint8_t>("sector"), columns->get<std::uint16_t>("row"),
                      columns->get<std::uint16_t>("pad"), columns->get<std::int32_t>("time"),
                      columns->get<float>("charge")};
  if (columns->has("labels")) {
    const tpc::LabelLists& labels = columns->get_labels("labels");
    view.label_offsets = labels.offsets;
    view.labels = labels.values;
  }
  return {view, std::nullopt, columns};
}

std::vector<sim::RowPosition> positions_in(Columns& columns) {
  const bool packed = !columns.has("pad") && columns.has("pad_packed");
  const double steps = packed ? tpc::position_steps : 1;
  const auto sector = columns.get_or_zeros<std::uint8_t>("sector");
  const auto row = columns.get<std::uint16_t>("row");
  const auto pad = columns.get<double>(packed ? "pad_packed" : "pad");
  const auto time = columns.get<double>(packed ? "time_packed" : "time");
  std::vector<sim::RowPosition> positions(columns.size());
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = {sector[i], row[i], pad[i] / steps, time[i] / steps};
  return positions;
}

/// ALICE's published tables of rows do not mention the gap between its chambers.
void adopt_alice_chambers(std::vector<tpc::PadRow>& rows) {
  const tpc::Geometry alice = tpc::Geometry::alice();
  if (std::ssize(rows) != alice.rows()) return;
  for (int row = 0; row < alice.rows(); ++row) {
    if (rows[row].pads != alice.pads(row)) return;
  }
  for (int row = 0; row < alice.rows(); ++row) rows[row].chamber = alice.row(row).chamber;
}

}  // namespace

LoadedDigits load_digits(const DigitSource& source, std::string_view axes) {
  if (const auto* array = std::get_if<DenseArray>(&source)) return digits_of(*array, axes);
  if (const auto* table = std::get_if<Table>(&source)) return digits_in(Columns(*table, "digit"));
  const auto& path = std::get<fs::path>(source);
  return naming(path.string(), [&] { return read_whole_digit_file(path, axes); });
}

LoadedDigits read_whole_digit_file(const fs::path& path, std::string_view axes) {
  if (format_of(path) != Format::npy) return digits_in(Columns(read_any_table(path, digit_columns), "digit"));
  const auto content = read_npy(path, digit_columns);
  const auto* array = std::get_if<DenseArray>(&content);
  return array ? digits_of(*array, axes) : digits_in(Columns(std::get<Table>(content), "digit"));
}

tpc::Geometry load_geometry(const TableSource& source) {
  if (const auto* path = std::get_if<fs::path>(&source); path != nullptr && *path == "alice")
    return tpc::Geometry::alice();
  return load(source,
              {{"row"},
               {"pads"},
               {"region", optional},
               {"x", optional},
               {"pad_width", optional},
               {"pad_height", optional},
               {"chamber", optional}},
              "entry", [](Columns columns) {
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
                    throw InputError(std::format("entry {} is row {}, but the rows must be 0 to {}, each once", i,
                                                 row[i], rows.size() - 1));
                  }
                  seen[row[i]] = true;
                  rows[row[i]] = {pads[i], region[i], x[i], width[i], height[i], chamber[i]};
                }
                if (!columns.has("chamber")) adopt_alice_chambers(rows);
                return tpc::Geometry(std::move(rows));
              });
}

std::vector<tpc::PadValue> load_pad_values(const TableSource& source, std::string_view column) {
  return load(source, {{"sector", optional}, {"row"}, {"pad"}, {column, true, Type::float32}}, "entry",
              [&](Columns columns) {
                const auto sector = columns.get_or_zeros<std::uint8_t>("sector");
                const auto row = columns.get<std::uint16_t>("row");
                const auto pad = columns.get<std::uint16_t>("pad");
                const auto value = columns.get<float>(column);
                std::vector<tpc::PadValue> values(columns.size());
                for (std::size_t i = 0; i < values.size(); ++i) {
                  if (!std::isfinite(value[i]))
                    throw InputError(std::format("entry {}: the {} is {}, not a finite number", i, column, value[i]));
                  values[i] = {{sector[i], row[i], pad[i]}, value[i]};
                }
                return values;
              });
}

std::vector<sim::Crossing> load_truth(const TableSource& source) {
  return load(source,
              {{"sector", optional},
               {"row"},
               {"pad"},
               {"time"},
               {"q_max"},
               {"looper", optional},
               {"sigma_pad", optional},
               {"sigma_time", optional},
               {"charge", optional}},
              "crossing", [](Columns columns) {
                const std::vector<sim::RowPosition> positions = positions_in(columns);
                const auto q_max = columns.get<float>("q_max");
                const auto looper = columns.get_or_zeros<std::uint8_t>("looper");
                const auto sigma_pad = columns.get_or_zeros<float>("sigma_pad");
                const auto sigma_time = columns.get_or_zeros<float>("sigma_time");
                const auto charge = columns.get_or_zeros<float>("charge");
                std::vector<sim::Crossing> truth(columns.size());
                for (std::size_t i = 0; i < truth.size(); ++i)
                  truth[i] = {.position = positions[i],
                              .sigma_pad = sigma_pad[i],
                              .sigma_time = sigma_time[i],
                              .charge = charge[i],
                              .q_max = q_max[i],
                              .looper = looper[i] != 0};
                return truth;
              });
}

std::vector<sim::RowPosition> load_cluster_positions(const TableSource& source) {
  if (const auto* path = std::get_if<fs::path>(&source)) {
    std::vector<Table> frames;
    naming(path->string(), [&] {
      read_native_clusters(*path, [&](const Table& frame) { frames.push_back(frame); });
      if (frames.size() > 1) throw InputError("it holds several time frames, and the truth is that of one");
    });
    if (!frames.empty()) {
      Columns columns(frames.front(), "cluster");
      return positions_in(columns);
    }
  }
  return load(source,
              {{"sector", optional},
               {"row"},
               {"pad", optional},
               {"time", optional},
               {"pad_packed", optional},
               {"time_packed", optional}},
              "cluster", [](Columns columns) { return positions_in(columns); });
}

}  // namespace driftline::io
