#pragma once

#include "io/file/file.hpp"
#include "io/table/stream.hpp"

namespace driftline::io {

/// As create_parquet, but quicker and smaller for measured numbers, whose columns the threads share out. The file does
/// not depend on how the rows are appended. Columns are optional, and hold numbers, text or large lists of numbers.
std::unique_ptr<RowSink> create_packed_parquet(const OutputStream& stream, const arrow::Schema& schema, int threads);

}  // namespace driftline::io
