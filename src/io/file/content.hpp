#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>

namespace driftline::io {

/// What a file's first bytes show it to be. Text and raw pages have no mark.
enum class Content : std::uint8_t { unmarked, gzip, parquet, root, foreign };

/// Throws InputError, naming what the file is, if it has the mark of another kind than `expected`.
Content require_content(arrow::io::RandomAccessFile& file, Content expected);

}  // namespace driftline::io
