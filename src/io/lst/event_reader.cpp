#include <arrow/array/concatenate.h>
#include <arrow/table.h>

#include <format>

#include "driftline/error.hpp"
#include "driftline/io/lst/events.hpp"
#include "io/file/arrow_status.hpp"
#include "io/lst/entry.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

class MemorySource final : public ColumnSource {
 public:
  explicit MemorySource(Table table) : table_(std::move(table)) {}

  [[nodiscard]] std::int64_t rows() const override { return table_->num_rows(); }

  [[nodiscard]] std::vector<std::string> names() const override { return table_->ColumnNames(); }

  ColumnStream open(const std::string& name) override {
    const std::vector<int> fields = table_->schema()->GetAllFieldIndices(name);
    if (fields.empty()) return {};
    if (fields.size() > 1) throw InputError("there is more than one column of this name");
    return [column = table_->column(fields.front()), position = std::int64_t{0}](std::int64_t count) mutable {
      const auto part = column->Slice(position, count);
      position += count;
      return part->num_chunks() == 1 ? part->chunk(0) : checked(arrow::Concatenate(part->chunks()));
    };
  }

 private:
  Table table_;
};

std::unique_ptr<ColumnSource> open_events(const TableSource& source) {
  if (const Table* table = std::get_if<Table>(&source)) return std::make_unique<MemorySource>(*table);
  const auto& path = std::get<fs::path>(source);
  return event_format_of(path) == Format::root ? root_format().open(path, event_tree) : open_parquet(path);
}

}  // namespace

struct EventReader::State {
  std::string name;
  bool with_truth;
  EntryCursor cursor;
  std::size_t next_entry = 0;
};

EventReader::EventReader(const TableSource& source, bool with_truth) {
  const auto* path = std::get_if<fs::path>(&source);
  const std::string name = path ? path->string() : "the table of events";
  naming(name, [&] {
    state_ = std::make_unique<State>(name, with_truth, EntryCursor(open_events(source)));
    // Converting the empty entry before the first opens the branches, and finds any that is missing.
    event_at(state_->cursor, with_truth);
  });
}

EventReader::EventReader(EventReader&&) noexcept = default;
EventReader& EventReader::operator=(EventReader&&) noexcept = default;
EventReader::~EventReader() = default;

std::size_t EventReader::size() const { return state_->cursor.entries(); }

std::optional<truth::LabelledEvent> EventReader::next() {
  if (state_->next_entry == size()) return std::nullopt;
  return naming(std::format("{}: event {}", state_->name, state_->next_entry++), [&] {
    state_->cursor.advance();
    return event_at(state_->cursor, state_->with_truth);
  });
}

}  // namespace driftline::io
