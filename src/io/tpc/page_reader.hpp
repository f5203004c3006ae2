#pragma once

#include <arrow/io/interfaces.h>

#include "driftline/io/tpc/frames.hpp"

namespace driftline::io {

/// The pages of one frame, one after the other. Indexes them all first, since a sector's may lie anywhere.
/// Several threads may read `file` at once.
/// With `locate` they are one frame of a larger input, whose reader checks the selection.
PartReader read_pages(std::shared_ptr<arrow::io::RandomAccessFile> file, const FrameOptions& options,
                      const PageLocator& locate = {});

/// Gzip allows no jumps, so such a file is unpacked into memory.
std::shared_ptr<arrow::io::RandomAccessFile> open_pages(const std::filesystem::path& path);

/// The same for a .zs file, which may be gzipped.
PartReader read_page_file(const std::filesystem::path& path, const FrameOptions& options);

}  // namespace driftline::io
