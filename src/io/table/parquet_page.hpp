#pragma once

#include <arrow/type_fwd.h>
#include <parquet/column_page.h>
#include <parquet/schema.h>

#include <optional>

namespace driftline::io {

/// A whole optional column as one page under zstd, with its statistics. Floats are split into a stream for each of
/// their bytes, and integers stored as differences. Parquet's library has both encodings, but takes twice as long.
/// Nothing for a column with a null, or of another type than float, double and integers of up to 32 bits.
std::optional<parquet::DataPageV1> page_of_numbers(const arrow::ChunkedArray& column,
                                                   const parquet::ColumnDescriptor& descriptor);

}  // namespace driftline::io
