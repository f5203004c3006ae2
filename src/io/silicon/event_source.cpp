#include "io/silicon/event_source.hpp"

#include <format>

#include "core/text.hpp"
#include "io/silicon/parts.hpp"

namespace driftline::io {
namespace {

constexpr auto hits_limit = static_cast<std::int64_t>(silicon::max_hits_per_event);

std::string name_of_readable(const TableSource& source, std::string_view what) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  if (path == nullptr) return std::string(what);
  // A mistyped stem would otherwise be told that it lacks an extension.
  naming(path->string(), [&] { open_file(*path); });
  return path->string();
}

}  // namespace

NamedEventTable::NamedEventTable(const TableSource& source, std::string_view what,
                                 const std::function<std::vector<WantedColumn>()>& wanted, const RowLimit& per_event,
                                 std::optional<std::size_t> sole_number)
    : name_(name_of_readable(source, what)),
      events_(naming(name_, [&] { return EventTable(source, wanted(), per_event, sole_number); })) {}

std::string NamedEventTable::name_of(std::size_t number) const {
  return events_.is_numbered() ? std::format("{}: event {}", name_, number) : name_;
}

void NamedEventTable::use(std::size_t number, const std::function<void(Columns&)>& take) {
  naming(name_of(number), [&] {
    Columns columns(events_.rows_of(events_.is_numbered() ? number : events_.numbers().front()), "row");
    take(columns);
  });
}

Companions open_companions(const SiliconInput& named, const EventReading& reading,
                           std::optional<std::size_t> sole_number) {
  const auto open = [&](const std::optional<TableSource>& source, bool is_needed, std::string_view what,
                        const auto& wanted, const RowLimit& limit) {
    return source && is_needed ? std::make_shared<NamedEventTable>(*source, what, wanted, limit, sole_number) : nullptr;
  };
  const auto cells = [&] { return cell_columns(named.cells.value_or(Table())); };
  return {
      open(named.cells, reading.with_cells && reading.geometry, "the cells", cells, {max_cells_per_event, "cells"}),
      open(named.truth, reading.with_truth, "the truth", hit_truth_columns, {hits_limit, "hits"}),
      open(named.particles, reading.with_truth, "the particles", particle_columns, {max_cells_per_event, "particles"})};
}

EventSource::EventSource(const TableSource& hits, const EventFiles& files, const Companions& given,
                         EventReading reading)
    : reading_(std::move(reading)),
      hits_(
          hits, "the hits", [&] { return hit_columns(hits, reading_.geometry.has_value(), reading_.with_truth); },
          {hits_limit, "hits"}, files.number) {
  const auto unless = [](const SharedEventTable& other, const std::optional<std::filesystem::path>& file) {
    return other || !file ? std::nullopt : std::optional<TableSource>(*file);
  };
  const Companions own = open_companions({.cells = unless(given.cells, files.cells),
                                          .truth = unless(given.truth, files.truth),
                                          .particles = unless(given.particles, files.particles)},
                                         reading_, files.number);
  companions_ = {given.cells ? given.cells : own.cells, given.truth ? given.truth : own.truth,
                 given.particles ? given.particles : own.particles};
  for (const SharedEventTable& table : {companions_.cells, companions_.truth, companions_.particles}) {
    if (table && !table->events().is_numbered() && numbers().size() > 1)
      throw InputError(table->name_of(0) + ": the hits are of several events, so it needs a column event_id too");
  }
}

SiliconEvent EventSource::event(std::size_t number) {
  SiliconEvent event{.number = number, .name = hits_.name_of(number)};
  HitIndex index({});
  hits_.use(number, [&](Columns& columns) {
    take_hits(columns, reading_.geometry, event);
    index = HitIndex(event.hit_id);
    if (!reading_.with_truth || companions_.truth) return;
    if (!columns.has("particle_id"))
      throw InputError(
          "there is no truth: neither a column particle_id, nor a file beside it whose name ends in -truth");
    take_hit_truth(columns, nullptr, event);
  });
  if (!reading_.with_cells) event.hits.size_u = event.hits.size_v = {};
  if (const SharedEventTable& cells = companions_.cells; cells && reading_.geometry) {
    std::size_t bare = 0;
    cells->use(number, [&](Columns& columns) { bare = take_cells(columns, index, *reading_.geometry, event.hits); });
    if (bare > 0) {
      event.warnings.push_back(std::format("{}: it has no cells of {}, whose cluster sizes stay unknown",
                                           cells->name_of(number), counted(bare, "hit")));
    }
  }
  if (companions_.truth)
    companions_.truth->use(number, [&](Columns& columns) { take_hit_truth(columns, &index, event); });
  if (companions_.particles)
    companions_.particles->use(number, [&](Columns& columns) { take_particles(columns, event.truth); });
  return event;
}

}  // namespace driftline::io
