#include "io/table/parquet_lists.hpp"

#include <arrow/array.h>
#include <arrow/buffer_builder.h>
#include <arrow/chunked_array.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>
#include <parquet/exception.h>

#include <algorithm>
#include <array>
#include <span>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/limits.hpp"

// Parquet gives each value, empty list and null two levels. That of repetition is 0 where a row starts, and 1 where a
// list within it does. That of definition counts how many of the nested fields are there.

namespace driftline::io {
namespace {

struct ListColumn {
  int leaf;
  std::shared_ptr<arrow::DataType> number_type;
  std::vector<std::int16_t> has_item;  ///< For each depth, the definition level from which its list has an item.
  std::int16_t has_value;
};

template <class Physical>
class ListReader {
  using Value = Physical::c_type;

 public:
  ListReader(parquet::ParquetFileReader& file, ListColumn column) : file_(file), column_(std::move(column)) {}

  std::shared_ptr<arrow::ChunkedArray> read(std::int64_t rows) {
    Lists lists;
    checked(lists.values.Reserve(last_size_ + last_size_ / 4));
    try {
      while ((next_ < count_ || fill(std::ssize(lists.starts[0]) < rows)) && take(lists, rows))
        require_list_length(lists.values.length() - lists.row_start);
    } catch (const parquet::ParquetException& error) {
      throw InputError(error.what());
    }
    last_size_ = lists.values.length();
    return std::make_shared<arrow::ChunkedArray>(array_of(lists));
  }

 private:
  static constexpr int batch_size = 4096;  // Tuned: the levels and values stay in the first cache.

  struct Lists {
    std::array<std::vector<std::int64_t>, 2> starts;  ///< By depth.
    arrow::TypedBufferBuilder<Value> values;
    std::int64_t row_start = 0;
    bool has_null = false;
  };

  /// No row reaches from one row group into the next, so that is opened only for a new one.
  bool fill(bool wants_a_row) {
    constexpr int most_empty_pages = 1000;  // Margin: the reader does not tell one from the column's end.
    while (levels_left_ <= 0) {
      if (!wants_a_row || next_group_ == file_.metadata()->num_row_groups()) return false;
      const auto group = file_.RowGroup(next_group_++);
      levels_left_ = group->metadata()->ColumnChunk(column_.leaf)->num_values();
      reader_ = std::static_pointer_cast<parquet::TypedColumnReader<Physical>>(group->Column(column_.leaf));
    }
    for (int pages = 0; !reader_->HasNext(); ++pages) {
      if (pages == most_empty_pages) throw InputError("the column ends early");
    }
    std::int64_t values = 0;
    count_ = static_cast<int>(
        reader_->ReadBatch(batch_size, definitions_.data(), repetitions_.data(), values_.data(), &values));
    if (count_ == 0) throw InputError("a page ends early");
    levels_left_ -= count_;
    all_are_values_ = values == count_;
    next_ = next_value_ = 0;
    return true;
  }

  /// From the batch. False once it has come to the start of the row after the last.
  bool take(Lists& lists, std::int64_t rows) {
    const bool is_nested = column_.has_item.size() == 2;
    std::int16_t least = 1;
    for (int index = next_; index < count_; ++index) least = std::min(least, repetitions_[index]);
    int values = 0;
    if (all_are_values_ && least > 0) {
      values = count_ - next_;
      if (is_nested) add_inner_starts(lists);
      next_ = count_;
    }
    for (; next_ < count_; ++next_) {
      const std::int16_t defined = definitions_[next_];
      const std::int64_t place = lists.values.length() + values;
      if (repetitions_[next_] == 0) {
        if (std::ssize(lists.starts[0]) == rows) break;
        lists.starts[0].push_back(is_nested ? std::ssize(lists.starts[1]) : place);
        lists.row_start = place;
      }
      if (is_nested && repetitions_[next_] <= 1 && defined >= column_.has_item[0]) lists.starts[1].push_back(place);
      if (defined == column_.has_value) {
        ++values;
      } else if (std::ranges::count(column_.has_item, defined + 1) == 0) {
        lists.has_null = true;
      }
    }
    if (lists.starts[0].empty() && rows > 0) throw InputError("a list has no start");
    if (is_nested) require_list_length(lists.starts[1].size() - (rows > 0 ? lists.starts[0].back() : 0));
    checked(lists.values.Append(values_.data() + next_value_, values));
    next_value_ += values;
    return next_ == count_;
  }

  /// Without a branch for each value, since those lists are short.
  void add_inner_starts(Lists& lists) const {
    std::vector<std::int64_t>& starts = lists.starts[1];
    std::size_t count = starts.size();
    starts.resize(count + count_ - next_);
    const std::int64_t first = lists.values.length() - next_;
    for (int index = next_; index < count_; ++index) {
      starts[count] = first + index;
      count += repetitions_[index] == 1 ? 1 : 0;
    }
    starts.resize(count);
  }

  std::shared_ptr<arrow::Array> array_of(Lists& lists) const {
    const std::int64_t count = lists.values.length();
    auto array = arrow::MakeArray(
        arrow::ArrayData::Make(column_.number_type, count, {nullptr, checked(lists.values.Finish(false))}, 0));
    for (std::size_t depth = column_.has_item.size(); depth-- > 0;) {
      const auto length = std::ssize(lists.starts[depth]);
      lists.starts[depth].push_back(array->length());
      array = std::make_shared<arrow::LargeListArray>(arrow::large_list(array->type()), length,
                                                      arrow::Buffer::FromVector(std::move(lists.starts[depth])), array);
    }
    return lists.has_null ? checked(arrow::MakeArrayOfNull(array->type(), array->length())) : array;
  }

  parquet::ParquetFileReader& file_;
  ListColumn column_;
  int next_group_ = 0;
  std::shared_ptr<parquet::TypedColumnReader<Physical>> reader_;
  std::int64_t levels_left_ = 0;  ///< In its row group.
  std::int64_t last_size_ = 0;

  std::array<std::int16_t, batch_size> definitions_{};
  std::array<std::int16_t, batch_size> repetitions_{};
  std::array<Value, batch_size> values_{};
  int count_ = 0;  ///< Of levels.
  int next_ = 0;
  int next_value_ = 0;
  bool all_are_values_ = false;
};

template <class Physical>
ParquetRows rows_of_lists(parquet::ParquetFileReader& file, ListColumn column) {
  return std::bind_front(&ListReader<Physical>::read, std::make_shared<ListReader<Physical>>(file, std::move(column)));
}

}  // namespace

ParquetRows parquet_lists(parquet::arrow::FileReader& file, int field) {
  ListColumn column{};
  const parquet::arrow::SchemaField* own = &file.manifest().schema_fields[field];
  for (; arrow::is_var_length_list(own->field->type()->id()) && own->field->type()->id() != arrow::Type::MAP;
       own = &own->children.front())
    column.has_item.push_back(own->level_info.def_level);
  if (column.has_item.empty() || column.has_item.size() > 2 || !own->is_leaf()) return {};
  column.leaf = own->column_index;
  column.number_type = own->field->type();
  column.has_value = own->level_info.def_level;
  parquet::ParquetFileReader& pages = *file.parquet_reader();
  const parquet::Type::type stored = pages.metadata()->schema()->Column(column.leaf)->physical_type();
  const arrow::Type::type type = column.number_type->id();
  if (stored == parquet::Type::FLOAT && type == arrow::Type::FLOAT)
    return rows_of_lists<parquet::FloatType>(pages, std::move(column));
  if (stored == parquet::Type::INT32 && (type == arrow::Type::INT32 || type == arrow::Type::UINT32))
    return rows_of_lists<parquet::Int32Type>(pages, std::move(column));
  return {};
}

}  // namespace driftline::io
