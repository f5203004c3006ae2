#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "driftline/io/silicon/events.hpp"
#include "io/silicon/event_source.hpp"

namespace driftline::io {
namespace {

/// ROOT takes one thread at a time.
bool can_be_read_on_any_thread(const EventFiles& files) {
  const auto is_root = [](const std::optional<std::filesystem::path>& path) {
    return path && lower_case(path->extension().string()) == ".root";
  };
  return std::ranges::none_of(std::vector{std::optional(files.hits), files.cells, files.truth, files.particles},
                              is_root);
}

}  // namespace

struct SiliconReader::State {
  struct HitTable {
    std::size_t input;
    TableSource hits;
    EventFiles files;
  };

  Selection chosen;
  EventReading reading;
  Companions given;
  std::vector<HitTable> tables;
  std::size_t opened = 0;
  std::unique_ptr<EventSource> source;  ///< Of the table that was opened last.
  std::size_t passed = 0;               ///< Of its events.
  std::vector<std::size_t> met;
  std::vector<std::string> warnings;

  bool meet(std::size_t number) { return chosen.contains(met.emplace_back(number)); }

  /// `share` is of the latest table.
  [[nodiscard]] Pending pending(double share, std::function<SiliconEvent()> load) const {
    return {tables[opened - 1].input, (static_cast<double>(opened - 1) + share) / static_cast<double>(tables.size()),
            std::move(load)};
  }

  std::optional<Pending> next_in_source() {
    while (source && passed < source->numbers().size()) {
      const std::size_t number = source->numbers()[passed++];
      if (!meet(number)) continue;
      return pending(static_cast<double>(passed) / static_cast<double>(source->numbers().size()),
                     [event = source->event(number)]() mutable { return std::move(event); });
    }
    source.reset();
    passed = 0;
    return std::nullopt;
  }
};

SiliconReader::SiliconReader(SiliconInput input, std::optional<silicon::Geometry> geometry, bool with_truth)
    : state_(std::make_unique<State>(std::move(input.events),
                                     EventReading{std::move(geometry), input.with_cells, with_truth})) {
  if (input.hits.empty()) throw InputError("there are no hits to read");
  for (std::size_t place = 0; place < input.hits.size(); ++place) {
    if (const auto* path = std::get_if<std::filesystem::path>(&input.hits[place])) {
      for (const EventFiles& files : event_files(*path)) state_->tables.push_back({place, files.hits, files});
    } else {
      state_->tables.push_back({place, input.hits[place]});
    }
  }
  const auto& [cells, truth, particles] = state_->given = open_companions(input, state_->reading);
  for (const SharedEventTable& table : {cells, truth, particles}) {
    if (table && !table->events().is_numbered() && state_->tables.size() > 1)
      throw InputError(table->name_of(0) + ": the hits are of several events, so it needs a column event_id too");
  }
}

SiliconReader::SiliconReader(SiliconReader&&) noexcept = default;
SiliconReader& SiliconReader::operator=(SiliconReader&&) noexcept = default;
SiliconReader::~SiliconReader() = default;

std::optional<SiliconReader::Pending> SiliconReader::next() {
  State& state = *state_;
  const bool shares_tables = state.given.cells || state.given.truth || state.given.particles;
  for (;;) {
    if (auto pending = state.next_in_source()) return pending;
    if (state.opened == state.tables.size()) break;
    const State::HitTable& table = state.tables[state.opened++];
    const std::optional<std::size_t> number = table.files.number;
    if (number && !state.meet(*number)) continue;
    if (number && !shares_tables && can_be_read_on_any_thread(table.files)) {
      return state.pending(1, [table, number = *number, reading = state.reading] {
        return EventSource(table.hits, table.files, {}, reading).event(number);
      });
    }
    state.source = std::make_unique<EventSource>(table.hits, table.files, state.given, state.reading);
  }
  std::ranges::sort(state.met);
  state.met.erase(std::ranges::unique(state.met).begin(), state.met.end());
  state.warnings = state.chosen.check_among(state.met);
  return std::nullopt;
}

const std::vector<std::string>& SiliconReader::warnings() const { return state_->warnings; }

}  // namespace driftline::io
