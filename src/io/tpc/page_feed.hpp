#pragma once

#include <memory>
#include <span>

#include "core/pool.hpp"
#include "io/tpc/loaded_pages.hpp"
#include "io/tpc/sector_feed.hpp"

namespace driftline::io {

/// The pages of one frame, still in their file.
struct IndexedPages {
  std::shared_ptr<arrow::io::RandomAccessFile> file;
  tpc::raw::PageIndex index;
  Pool<LoadedPages> buffers;

  /// Gives `part` all the pages of these sectors.
  void load(std::span<const int> sectors, FramePart& part) const;
};

/// `latest_time` is that of the sector's latest digit.
std::shared_ptr<SectorFeed> feed_of_pages(std::shared_ptr<IndexedPages> pages, int sector, int latest_time);

}  // namespace driftline::io
