#include "io/table/parquet_numbers.hpp"

#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

#include <cstring>

#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "io/table/number_types.hpp"
#include "io/table/parquet_cursor.hpp"

namespace driftline::io {
namespace {

/// Parquet's library throws several kinds of error at a damaged file.
template <class Action>
void blaming_the_file(Action action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(error.what());
  }
}

/// False if one does not fit. The loop has no branch, and so becomes vectors.
template <class From, class To>
bool convert_all(const std::uint8_t* bytes, std::span<To> values) {
  unsigned misfits = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    From value;
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    const bool is_fit = fits<To>(value);
    misfits |= is_fit ? 0 : 1;
    values[index] = convert_number<To>(is_fit || std::is_integral_v<From> ? value : 0);
  }
  return misfits == 0;
}

/// `Meant` differs from what is stored where the column is unsigned.
template <class T, class Physical, class Meant>
ParquetNumbers::Column<T> converting(parquet::ParquetFileReader& file, int leaf,
                                     const std::vector<std::int64_t>& group_ends) {
  const auto cursor = std::make_shared<ParquetCursor<Physical>>(file, leaf, group_ends);
  return [cursor](std::int64_t first, std::span<T> values) {
    blaming_the_file([&] {
      for (std::int64_t done = 0; done < std::ssize(values);) {
        const auto bytes = cursor->read(first + done, std::ssize(values) - done);
        const std::size_t count = bytes.size() / sizeof(Meant);
        if (!convert_all<Meant>(bytes.data(), values.subspan(done, count))) throw InputError("a value does not fit");
        done += static_cast<std::int64_t>(count);
      }
    });
  };
}

}  // namespace

ParquetNumbers::ParquetNumbers(const std::filesystem::path& path) {
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  properties.set_page_checksum_verification(true);
  blaming_the_file([&] {
    file_ = parquet::ParquetFileReader::Open(open_file(path), properties);
    const auto footer = file_->metadata();
    checked(parquet::arrow::FromParquetSchema(footer->schema(), parquet::ArrowReaderProperties(),
                                              footer->key_value_metadata(), &schema_));
    std::int64_t end = 0;
    for (int group = 0; group < footer->num_row_groups(); ++group)
      group_ends_.push_back(end += footer->RowGroup(group)->num_rows());
  });
}

ParquetNumbers::~ParquetNumbers() = default;

template <class T>
ParquetNumbers::Column<T> ParquetNumbers::open(const std::string& name) const {
  const parquet::SchemaDescriptor& stored = *file_->metadata()->schema();
  const int field = schema_->GetFieldIndex(name);
  const arrow::Type::type type = field < 0 ? arrow::Type::NA : schema_->field(field)->type()->id();
  const int leaf = arrow::is_numeric(type) ? stored.ColumnIndex(*stored.group_node()->field(field)) : -1;
  const auto physical = leaf < 0 ? parquet::Type::UNDEFINED : stored.Column(leaf)->physical_type();
  if (physical == parquet::Type::INT32) {
    return type == arrow::Type::UINT32 ? converting<T, parquet::Int32Type, std::uint32_t>(*file_, leaf, group_ends_)
                                       : converting<T, parquet::Int32Type, std::int32_t>(*file_, leaf, group_ends_);
  }
  if (physical == parquet::Type::INT64) {
    return arrow::is_unsigned_integer(type)
               ? converting<T, parquet::Int64Type, std::uint64_t>(*file_, leaf, group_ends_)
               : converting<T, parquet::Int64Type, std::int64_t>(*file_, leaf, group_ends_);
  }
  if (physical == parquet::Type::FLOAT) return converting<T, parquet::FloatType, float>(*file_, leaf, group_ends_);
  if (physical == parquet::Type::DOUBLE) return converting<T, parquet::DoubleType, double>(*file_, leaf, group_ends_);
  throw InputError(std::format("there is no column {} of plain numbers", name));
}

template ParquetNumbers::Column<std::uint8_t> ParquetNumbers::open(const std::string&) const;
template ParquetNumbers::Column<std::uint16_t> ParquetNumbers::open(const std::string&) const;
template ParquetNumbers::Column<std::int32_t> ParquetNumbers::open(const std::string&) const;
template ParquetNumbers::Column<float> ParquetNumbers::open(const std::string&) const;

}  // namespace driftline::io
