#include <arrow/table.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/io/lst/events.hpp"
#include "io/file/arrow_status.hpp"
#include "io/lst/entry.hpp"
#include "io/table/formats.hpp"
#include "io/table/partition.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<ColumnSource> open_events(const TableSource& source) {
  if (const Table* table = std::get_if<Table>(&source)) return open_memory(*table);
  const auto& path = std::get<fs::path>(source);
  return event_format_of(path) == Format::root ? root_format().open(path, event_tree) : open_parquet_events(path);
}

/// What the names of a file's folders say of its events. A branch wins over it.
lst::EventId id_in_folders(const TableSource* source) {
  lst::EventId id;
  const auto* path = std::get_if<fs::path>(source);
  if (path == nullptr) return id;
  auto partition = partition_of(*path);
  const auto take = [&]<class T>(const char* name, T& field) {
    const std::string& text = partition[name];
    std::from_chars(text.data(), text.data() + text.size(), field);
  };
  take("run", id.run);
  take("lumi", id.lumi);
  take("event", id.event);
  return id;
}

}  // namespace

std::string EventInput::name() const {
  if (const auto* pieces = std::get_if<EventPieces>(&source)) return pieces->name;
  const auto* path = std::get_if<fs::path>(&std::get<TableSource>(source));
  return path != nullptr ? path->string() : "";
}

struct EventReader::State {
  explicit State(int thread_count) : threads(thread_count) {}

  /// Takes a source whose first row is the event `first`.
  void open(std::unique_ptr<ColumnSource> source, std::size_t first) {
    cursor = EntryCursor(std::move(source));
    cursor_next = first;
    cursor_end = first + cursor.entries();
    // Converting the empty entry before the first opens the branches, and finds any that is missing.
    event_at(cursor, with_truth);
  }

  void open_piece(const Selection::Range& range) {
    const Table piece = read_piece(range.first, range.end);
    if (piece->num_rows() == 0 && range.first < range.end)
      throw InputError("the events end before their stated number");
    open(open_memory(piece), range.first);
  }

  Executor threads;
  std::string name;
  bool with_truth = false;
  lst::EventId usual_id;
  std::function<Table(std::size_t, std::size_t)> read_piece;
  std::size_t size = 0;
  std::size_t chosen = 0;
  std::vector<Selection::Range> left;  ///< The last first.
  EntryCursor cursor{nullptr};
  std::size_t cursor_next = 0;
  std::size_t cursor_end = 0;
};

EventReader::EventReader(const TableSource& source, bool with_truth) : EventReader(EventInput{source}, with_truth) {}

EventReader::EventReader(const EventInput& input, bool with_truth, int threads)
    : state_(std::make_unique<State>(threads)) {
  State& state = *state_;
  state.name = input.name().empty() ? "the table of events" : input.name();
  state.with_truth = with_truth;
  state.usual_id = id_in_folders(std::get_if<TableSource>(&input.source));
  naming(state.name, [&] {
    const auto* pieces = std::get_if<EventPieces>(&input.source);
    if (pieces == nullptr) state.open(open_events(std::get<TableSource>(input.source)), 0);
    state.size = pieces != nullptr ? pieces->events : state.cursor_end;
    state.left = input.events.within(state.size);
    std::ranges::reverse(state.left);
    for (const auto& [first, end] : state.left) state.chosen += end - first;
    if (pieces == nullptr) return;
    state.read_piece = pieces->read;
    state.open_piece(state.left.empty() ? Selection::Range{} : state.left.back());
  });
}

EventReader::EventReader(EventReader&&) noexcept = default;
EventReader& EventReader::operator=(EventReader&&) noexcept = default;
EventReader::~EventReader() = default;

std::size_t EventReader::size() const { return state_->size; }
std::size_t EventReader::chosen() const { return state_->chosen; }

std::optional<std::size_t> EventReader::next_number() const {
  return state_->left.empty() ? std::nullopt : std::optional(state_->left.back().first);
}

std::optional<truth::LabelledEvent> EventReader::next() {
  State& state = *state_;
  if (state.left.empty()) return std::nullopt;
  const Selection::Range range = state.left.back();
  if (++state.left.back().first == range.end) state.left.pop_back();
  return naming(std::format("{}: event {}", state.name, range.first), [&] {
    if (range.first >= state.cursor_end) state.open_piece(range);
    state.cursor.advance(range.first - std::exchange(state.cursor_next, range.first + 1), state.threads);
    return event_at(state.cursor, state.with_truth, state.usual_id);
  });
}

}  // namespace driftline::io
