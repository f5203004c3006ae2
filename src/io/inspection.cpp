#include "driftline/io/inspection.hpp"

#include <cmath>
#include <format>
#include <limits>

#include "driftline/io/lst_events.hpp"
#include "driftline/io/tpc_input.hpp"
#include "driftline/sim/tpc_score.hpp"
#include "io/load.hpp"
#include "io/table_builder.hpp"

namespace driftline::io {
namespace {

WantedColumn::Type type_in_text(ColumnRequest::Kind kind) {
  using enum ColumnRequest::Kind;
  if (kind == text || kind == list) return WantedColumn::Type::text;
  return kind == float32 ? WantedColumn::Type::float32 : WantedColumn::Type::number;
}

Table requested_columns(Columns columns, std::span<const ColumnRequest> requests) {
  TableBuilder table;
  for (const auto& [name, kind, required] : requests) {
    if (!required && !columns.has(name)) continue;
    using enum ColumnRequest::Kind;
    switch (kind) {
      case int32: table.add(name, columns.get<std::int32_t>(name), std::identity()); break;
      case float32: table.add(name, columns.get<float>(name), std::identity()); break;
      case float64: table.add(name, columns.get<double>(name), std::identity()); break;
      case text: table.add_text(name, columns.get_text(name), std::identity()); break;
      case list: {
        const tpc::LabelLists& lists = columns.get_labels(name);
        table.add_lists(name, lists.offsets, lists.values);
      }
    }
  }
  return table.table();
}

template <class Positions>
TableBuilder position_columns(const Positions& positions) {
  return TableBuilder()
      .add("sector", positions, &sim::RowPosition::sector)
      .add("row", positions, &sim::RowPosition::row)
      .add("pad", positions, &sim::RowPosition::pad)
      .add("time", positions, &sim::RowPosition::time);
}

Table seed_positions(std::span<const lst::Seed> seeds) {
  const auto offset = [](const lst::Seed& seed) { return seed.dxy / std::hypot(seed.momentum.x, seed.momentum.y); };
  return TableBuilder()
      .add("x", seeds, [&](const lst::Seed& seed) { return -offset(seed) * seed.momentum.y; })
      .add("y", seeds, [&](const lst::Seed& seed) { return offset(seed) * seed.momentum.x; })
      .add("z", seeds, &lst::Seed::dz)
      .add("last_x", seeds, [](const lst::Seed& seed) { return seed.last_position.x; })
      .add("last_y", seeds, [](const lst::Seed& seed) { return seed.last_position.y; })
      .add("last_z", seeds, [](const lst::Seed& seed) { return seed.last_position.z; })
      .table();
}

}  // namespace

Table load_columns(const TableSource& source, std::span<const ColumnRequest> requests, std::string_view item) {
  std::vector<WantedColumn> wanted;
  for (const auto& [name, kind, required] : requests) wanted.push_back({name, required, type_in_text(kind)});
  if (const Table* table = std::get_if<Table>(&source)) return requested_columns(Columns(*table, item), requests);
  const auto& path = std::get<std::filesystem::path>(source);
  return naming(path.string(),
                [&] { return requested_columns(Columns(read_any_table(path, wanted), item), requests); });
}

std::map<std::string, Table> cluster_outcomes(const TableSource& truth, const TableSource& clusters) {
  const std::vector<sim::Crossing> crossings = load_truth(truth);
  const std::vector<sim::RowPosition> found = load_cluster_positions(clusters);
  const std::vector<std::int64_t> partners = sim::match_clusters(crossings, found);
  std::vector<std::uint8_t> fake(found.size(), 1);
  std::vector<double> pad_residual(crossings.size(), std::numeric_limits<double>::quiet_NaN());
  std::vector<double> time_residual = pad_residual;
  for (std::size_t index = 0; index < crossings.size(); ++index) {
    if (partners[index] < 0) continue;
    fake[partners[index]] = 0;
    pad_residual[index] = found[partners[index]].pad - crossings[index].position.pad;
    time_residual[index] = found[partners[index]].time - crossings[index].position.time;
  }
  return {{"crossings", position_columns(crossings | std::views::transform(&sim::Crossing::position))
                            .add("wanted", crossings, sim::is_wanted)
                            .add("found", partners, [](std::int64_t partner) { return partner >= 0; })
                            .add("pad_residual", std::move(pad_residual))
                            .add("time_residual", std::move(time_residual))
                            .table()},
          {"clusters", position_columns(found).add("fake", std::move(fake)).table()}};
}

std::map<std::string, Table> event_positions(const TableSource& events, std::int64_t number) {
  EventReader reader(events, false);
  if (number < 0 || std::cmp_greater_equal(number, reader.size())) {
    const auto* path = std::get_if<std::filesystem::path>(&events);
    throw InputError(std::format("{}there is no event {} among {} events, numbered from 0",
                                 path != nullptr ? path->string() + ": " : "", number, reader.size()));
  }
  for (std::int64_t skipped = 0; skipped < number; ++skipped) reader.next();
  const std::optional<sim::LabelledEvent> chosen = reader.next();
  if (!chosen) throw InputError("the events end before their stated number");
  const lst::Event& event = chosen->event;
  return {{"event", event_table(std::span(&*chosen, 1))},
          {"hits", TableBuilder().add("x", event.x).add("y", event.y).add("z", event.z).table()},
          {"seeds", seed_positions(event.seeds)}};
}

Table pad_row_table(const tpc::Geometry& geometry) {
  return TableBuilder()
      .add("pads", std::views::iota(0, geometry.rows()), [&](int row) { return geometry.pads(row); })
      .table();
}

}  // namespace driftline::io
