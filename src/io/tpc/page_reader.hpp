#pragma once

#include "driftline/io/tpc/frames.hpp"

namespace driftline::io {

/// Indexes the whole file first, since a sector's pages may lie anywhere in it.
PartReader read_page_file(const std::filesystem::path& path, const FrameOptions& options);

}  // namespace driftline::io
