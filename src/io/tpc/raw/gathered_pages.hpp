#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "io/tpc/raw/page_scan.hpp"

namespace driftline::io {

/// Pages that lie scattered in some files, read as if they were one .zs file.
// NOLINTNEXTLINE(misc-multiple-inheritance): Arrow's own class does that.
class GatheredPages final : public arrow::io::RandomAccessFile {
 public:
  /// `files` are those that the pages refer to.
  GatheredPages(std::shared_ptr<const std::vector<RawFile>> files, std::span<const FoundPage> pages);

  /// With the file and the byte at which its page really lies.
  [[nodiscard]] tpc::raw::PageFault located(tpc::raw::PageFault fault) const;

  using RandomAccessFile::ReadAt;
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, void* out) override;
  arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(size_); }

  // It has no cursor.
  arrow::Result<std::int64_t> Read(std::int64_t /*count*/, void* /*out*/) override { return no_cursor(); }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t /*count*/) override { return no_cursor(); }
  arrow::Status Seek(std::int64_t /*position*/) override { return no_cursor(); }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return no_cursor(); }
  arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  /// Pages that follow one another in their file. Zeros fill any gap up to the next run.
  struct Run {
    std::uint64_t start;
    const RawFile* file;
    std::uint64_t offset;
    std::uint64_t size;
  };

  static arrow::Status no_cursor() { return arrow::Status::Invalid("gathered pages are read by position"); }
  [[nodiscard]] std::vector<Run>::const_iterator run_at(std::uint64_t position) const;

  std::shared_ptr<const std::vector<RawFile>> files_;
  std::vector<Run> runs_;
  std::uint64_t size_ = 0;
};

}  // namespace driftline::io
