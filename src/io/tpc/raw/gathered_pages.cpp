#include "io/tpc/raw/gathered_pages.hpp"

#include <arrow/result.h>

#include <algorithm>
#include <utility>

#include "io/tpc/loaded_pages.hpp"

namespace driftline::io {

GatheredPages::GatheredPages(std::shared_ptr<const std::vector<RawFile>> files, std::span<const FoundPage> pages)
    : files_(std::move(files)) {
  for (const FoundPage& page : pages) {
    const auto goes_on = [&](const Run& run) {
      return run.file == page.file && run.offset + run.size == page.offset && run.start + run.size == size_;
    };
    if (runs_.empty() || !goes_on(runs_.back())) runs_.push_back({size_, page.file, page.offset, 0});
    runs_.back().size += page.stored;
    size_ += page.stride;
  }
}

std::vector<GatheredPages::Run>::const_iterator GatheredPages::run_at(std::uint64_t position) const {
  return std::prev(std::ranges::upper_bound(runs_, position, {}, &Run::start));
}

tpc::raw::PageFault GatheredPages::located(tpc::raw::PageFault fault) const {
  const Run& run = *run_at(fault.offset);
  fault.offset += run.offset - run.start;
  fault.file = run.file->name;
  return fault;
}

arrow::Result<std::int64_t> GatheredPages::ReadAt(std::int64_t position, std::int64_t count, void* out) {
  const auto first = static_cast<std::uint64_t>(position);
  const std::uint64_t end = std::min(first + count, size_);
  for (std::uint64_t at = first; at < end;) {
    const auto run = run_at(at);
    const bool is_stored = at < run->start + run->size;
    const std::uint64_t gap_end = run + 1 == runs_.end() ? size_ : run[1].start;
    const std::span piece(static_cast<std::uint8_t*>(out) + (at - first),
                          std::min(end, is_stored ? run->start + run->size : gap_end) - at);
    is_stored ? read_bytes_at(*run->file->bytes, run->offset + (at - run->start), piece)
              : void(std::ranges::fill(piece, 0));
    at += piece.size();
  }
  return static_cast<std::int64_t>(std::max(first, end) - first);
}

}  // namespace driftline::io
