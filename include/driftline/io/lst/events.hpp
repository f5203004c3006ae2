#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "driftline/io/selection.hpp"
#include "driftline/io/table.hpp"
#include "driftline/truth/tracker/particles.hpp"

// Events have the branches of CMS's trackingNtuple: in a .root file as the tree trackingNtuple/tree, and in Parquet or
// in memory as a table with one row per event.

namespace driftline::io {

/// Events that the caller reads, in a format of its own.
struct EventPieces {
  std::string name;  ///< For messages.
  std::size_t events;
  /// A table that starts at the event `first`. It may stop short of `end`, but is empty only if the two are equal.
  /// Any thread may call it, one at a time.
  std::function<Table(std::size_t first, std::size_t end)> read;
};

struct EventInput {
  std::variant<TableSource, EventPieces> source;
  Selection events;

  /// That of its file, or else empty.
  [[nodiscard]] std::string name() const;
};

/// Holds one event at a time, and reads only the branches that it needs. They may have any numeric type whose values
/// fit. Throws InputError, naming the file, the event by its entry number, and the branch.
class EventReader {
 public:
  /// Without truth, no truth branch is read or required.
  EventReader(const TableSource& source, bool with_truth);
  /// Events that are not chosen are passed over: unread in ROOT, and in Parquet unless their row group is needed.
  /// The `threads` share out the columns of a Parquet file.
  EventReader(const EventInput& input, bool with_truth, int threads = 1);
  EventReader(EventReader&&) noexcept;
  EventReader& operator=(EventReader&&) noexcept;
  ~EventReader();

  /// The number of events, read or not.
  [[nodiscard]] std::size_t size() const;

  /// How many of them are chosen.
  [[nodiscard]] std::size_t chosen() const;
  /// The number of the event that next() will give, if there is one.
  [[nodiscard]] std::optional<std::size_t> next_number() const;

  /// Empty after the last event.
  std::optional<truth::LabelledEvent> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes a .parquet or .root file. Whatever was at `path` stays until commit() has succeeded.
class EventWriter {
 public:
  /// `settings` are recorded as with_provenance does.
  EventWriter(const std::filesystem::path& path, const std::string& settings);
  EventWriter(EventWriter&&) noexcept;
  EventWriter& operator=(EventWriter&&) noexcept;
  ~EventWriter();

  /// Hits that the truth does not cover are written as having no particles.
  void append(const truth::LabelledEvent& event);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// What EventWriter would write, without the provenance.
Table event_table(std::span<const truth::LabelledEvent> events);

}  // namespace driftline::io
