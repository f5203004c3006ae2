#include <arrow/array/concatenate.h>
#include <arrow/table.h>

#include <utility>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

class MemorySource final : public ColumnSource {
 public:
  explicit MemorySource(Table table) : table_(std::move(table)) {}

  [[nodiscard]] std::int64_t rows() const override { return table_->num_rows(); }

  [[nodiscard]] std::vector<std::string> names() const override { return table_->ColumnNames(); }

  ColumnStream open(const std::string& name) override {
    const std::vector<int> fields = table_->schema()->GetAllFieldIndices(name);
    if (fields.empty()) return {};
    if (fields.size() > 1) throw InputError("there is more than one column of this name");
    const auto next = std::make_shared<std::int64_t>();
    const auto read = [column = table_->column(fields.front()), next](std::int64_t count) {
      const auto part = column->Slice(std::exchange(*next, *next + count), count);
      return part->num_chunks() == 1 ? part->chunk(0) : checked(arrow::Concatenate(part->chunks()));
    };
    return {read, moving(next)};
  }

 private:
  Table table_;
};

}  // namespace

std::unique_ptr<ColumnSource> open_memory(Table table) { return std::make_unique<MemorySource>(std::move(table)); }

}  // namespace driftline::io
