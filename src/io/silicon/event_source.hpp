#pragma once

#include <memory>
#include <optional>
#include <string>

#include "driftline/io/silicon/events.hpp"
#include "io/table/columns.hpp"
#include "io/table/event_table.hpp"

namespace driftline::io {

/// A table by event, whose errors name its file and the event.
class NamedEventTable {
 public:
  /// `what` stands for the name of a table in memory.
  NamedEventTable(const TableSource& source, std::string_view what,
                  const std::function<std::vector<WantedColumn>()>& wanted, const RowLimit& per_event,
                  std::optional<std::size_t> sole_number = std::nullopt);

  [[nodiscard]] const EventTable& events() const { return events_; }
  [[nodiscard]] std::string name_of(std::size_t number) const;
  /// One that does not number its rows is taken for that of any event.
  void use(std::size_t number, const std::function<void(Columns&)>& take);

 private:
  std::string name_;
  EventTable events_;
};

using SharedEventTable = std::shared_ptr<NamedEventTable>;

/// The tables that go with hits. Each may be null.
struct Companions {
  SharedEventTable cells;
  SharedEventTable truth;
  SharedEventTable particles;
};

struct EventReading {
  std::optional<silicon::Geometry> geometry;
  bool with_cells;
  bool with_truth;
};

/// Opens those of the three that the reading needs.
Companions open_companions(const SiliconInput& named, const EventReading& reading,
                           std::optional<std::size_t> sole_number = std::nullopt);

/// One table of hits with all that goes with it.
class EventSource {
 public:
  /// `files` are those beside the hits. `given` ones take their place.
  EventSource(const TableSource& hits, const EventFiles& files, const Companions& given, EventReading reading);

  [[nodiscard]] const std::vector<std::size_t>& numbers() const { return hits_.events().numbers(); }
  SiliconEvent event(std::size_t number);

 private:
  EventReading reading_;
  NamedEventTable hits_;
  Companions companions_;
};

}  // namespace driftline::io
