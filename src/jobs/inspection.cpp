#include "driftline/jobs/inspection.hpp"

#include <cmath>
#include <format>

#include "driftline/io/lst/events.hpp"
#include "io/table/builder.hpp"
#include "io/table/load.hpp"

namespace driftline::jobs {
namespace {

io::WantedColumn::Type type_in_text(ColumnRequest::Kind kind) {
  using enum ColumnRequest::Kind;
  if (kind == text || kind == list) return io::WantedColumn::Type::text;
  return kind == float32 ? io::WantedColumn::Type::float32 : io::WantedColumn::Type::number;
}

io::Table requested_columns(io::Columns& columns, std::span<const ColumnRequest> requests) {
  io::TableBuilder table;
  for (const auto& [name, kind, required] : requests) {
    if (!required && !columns.has(name)) continue;
    using enum ColumnRequest::Kind;
    switch (kind) {
      case int32: table.add(name, columns.get<std::int32_t>(name), std::identity()); break;
      case float32: table.add(name, columns.get<float>(name), std::identity()); break;
      case float64: table.add(name, columns.get<double>(name), std::identity()); break;
      case text: table.add_text(name, columns.get_text(name), std::identity()); break;
      case list: {
        const tpc::LabelLists& lists = name == "labels" ? columns.get_labels(name) : columns.get_lists(name);
        table.add_lists(name, lists.offsets, lists.values);
      }
    }
  }
  return table.table();
}

io::Table seed_positions(std::span<const lst::Seed> seeds) {
  const auto offset = [](const lst::Seed& seed) { return seed.dxy / std::hypot(seed.momentum.x, seed.momentum.y); };
  return io::TableBuilder()
      .add("x", seeds, [&](const lst::Seed& seed) { return -offset(seed) * seed.momentum.y; })
      .add("y", seeds, [&](const lst::Seed& seed) { return offset(seed) * seed.momentum.x; })
      .add("z", seeds, &lst::Seed::dz)
      .add("last_x", seeds, [](const lst::Seed& seed) { return seed.last_position.x; })
      .add("last_y", seeds, [](const lst::Seed& seed) { return seed.last_position.y; })
      .add("last_z", seeds, [](const lst::Seed& seed) { return seed.last_position.z; })
      .table();
}

}  // namespace

io::Table load_columns(const io::TableSource& source, std::span<const ColumnRequest> requests, std::string_view item) {
  std::vector<io::WantedColumn> wanted;
  for (const auto& [name, kind, required] : requests) wanted.push_back({name, required, type_in_text(kind)});
  return io::load(source, wanted, item, [&](io::Columns columns) { return requested_columns(columns, requests); });
}

std::map<std::string, io::Table> event_positions(const io::TableSource& events, std::int64_t number) {
  if (number < 0) throw InputError(std::format("there is no event {}; they are numbered from 0", number));
  return chosen_event_positions({events, io::Selection(std::to_string(number), "event")});
}

std::map<std::string, io::Table> chosen_event_positions(const io::EventInput& events) {
  const std::optional<truth::LabelledEvent> chosen = io::EventReader(events, false).next();
  if (!chosen) throw InputError("there are no events");
  const lst::Event& event = chosen->event;
  return {{"event", io::event_table(std::span(&*chosen, 1))},
          {"hits", io::TableBuilder().add("x", event.x).add("y", event.y).add("z", event.z).table()},
          {"seeds", seed_positions(event.seeds)}};
}

}  // namespace driftline::jobs
