#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/pool.hpp"
#include "io/tpc/digit_window.hpp"
#include "io/tpc/sector_feed.hpp"
#include "io/tpc/survey.hpp"

namespace driftline::io {

/// A Parquet file of digits, which the feeds of its sectors share.
struct DigitFile {
  DigitFile(std::filesystem::path file, int threads);

  std::filesystem::path path;
  std::unique_ptr<ColumnSource> source;
  ParquetNumbers numbers;
  Executor executor;
  ColumnNames names;  ///< Of the columns that a digit has.
  // Each goes on from where its last sector ended.
  Pool<std::optional<DigitWindow>> windows;
  Pool<std::optional<RowCursor>> cursors;
};

std::shared_ptr<SectorFeed> feed_of_digits(std::shared_ptr<DigitFile> file, const SectorRows& rows);

}  // namespace driftline::io
