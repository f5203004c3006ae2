#pragma once

#include <arrow/type_fwd.h>
#include <parquet/arrow/reader.h>

#include <functional>
#include <memory>

namespace driftline::io {

/// Gives the next so many rows of a column, or fewer at its end.
using ParquetRows = std::function<std::shared_ptr<arrow::ChunkedArray>(std::int64_t rows)>;

/// For a column of long lists, or lists of lists, of 32-bit numbers; else empty. Arrow's own reader looks at each
/// value's levels several times, which takes longer than unpacking the file. Rows among which there is any null come as
/// nulls. `file` must outlive it.
ParquetRows parquet_lists(parquet::arrow::FileReader& file, int field);

}  // namespace driftline::io
