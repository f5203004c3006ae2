#include "io/tpc/page_reader.hpp"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>

#include <algorithm>
#include <array>
#include <utility>

#include "driftline/tpc/raw/decoder.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "io/tpc/page_feed.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

namespace raw = tpc::raw;

void add_all_pages(arrow::io::RandomAccessFile& file, raw::PageIndexer& indexer) {
  constexpr std::uint64_t piece_bytes = 256 << 10;  // Tuned: it stays in the second cache.
  const std::uint64_t size = checked<InputError>(file.GetSize());
  std::vector<std::uint8_t> piece;
  while (indexer.offset() < size) {
    const std::uint64_t start = indexer.offset();
    piece.resize(std::min(piece_bytes, size - start));
    read_bytes_at(file, start, piece);
    const std::uint64_t end = start + piece.size();
    while (end == size ? indexer.offset() < end : indexer.offset() + raw::PageIndexer::window <= end)
      indexer.add(raw::Bytes(piece).subspan(indexer.offset() - start));
  }
}

class PageFile {
 public:
  PageFile(std::shared_ptr<arrow::io::RandomAccessFile> file, const FrameOptions& options, const PageLocator& locate)
      : whole_(options.whole), feeds_(options.feeds) {
    std::array<std::uint8_t, raw::page_bytes> one_page{};
    const raw::PageLoader bytes_of = [&](const raw::Page& page) {
      const auto bytes = std::span(one_page).first(page.used);
      read_bytes_at(*file, page.offset, bytes);
      return bytes;
    };
    raw::PageIndexer indexer(options.pages);
    add_all_pages(*file, indexer);
    raw::PageIndex& index = pages_->index = std::move(indexer).finish(bytes_of);
    for (int sector = 0; sector < raw::sectors; ++sector) {
      latest_times_[sector] = raw::latest_time_in(index, sector, bytes_of);
      if (latest_times_[sector] >= 0) sectors_.push_back(sector);
    }
    pages_->file = std::move(file);
    for (auto* faults : {&index.report.bad_pages, &index.report.lost_blocks}) {
      if (locate) std::ranges::transform(*faults, faults->begin(), locate);
    }
    warnings_ = index.report.warnings();
    if (!locate) {
      if (index.report.pages == 0)
        warnings_.emplace_back("the file holds no page: it is a frame without digits, or what a failed copy left");
      std::ranges::copy(check_selection(options, {}, {sectors_.begin(), sectors_.end()}),
                        std::back_inserter(warnings_));
    }
    std::erase_if(sectors_, [&](int sector) { return !options.sectors.contains(sector); });
  }

  std::optional<FramePart> operator()() {
    if (!pages_) return std::nullopt;
    const std::size_t left = sectors_.size() - next_;
    const auto sectors = std::span(sectors_).subspan(next_, whole_ ? left : std::min<std::size_t>(left, 1));
    next_ += sectors.size();
    FramePart part{.ends_frame = next_ == sectors_.size(),
                   .latest_time = std::max(std::ranges::max(latest_times_), 0),
                   .share_read = static_cast<double>(next_ + 1) / static_cast<double>(sectors_.size() + 1),
                   .warnings = std::exchange(warnings_, {})};
    if (feeds_ && sectors.size() == 1) {
      part.feed = feed_of_pages(pages_, sectors.front(), latest_times_[sectors.front()]);
    } else {
      pages_->load(sectors, part);
    }
    if (part.ends_frame) pages_.reset();
    return part;
  }

 private:
  std::shared_ptr<IndexedPages> pages_ = std::make_shared<IndexedPages>();
  bool whole_;
  bool feeds_;
  std::vector<int> sectors_;
  std::vector<std::string> warnings_;
  std::array<int, raw::sectors> latest_times_{};
  std::size_t next_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> open_pages(const std::filesystem::path& path) {
  const auto stream = open_stream(path);
  if (auto file = std::dynamic_pointer_cast<arrow::io::RandomAccessFile>(stream)) return file;
  const auto unpacked = checked(arrow::io::BufferOutputStream::Create());
  for (auto piece = checked<InputError>(stream->Read(1 << 20)); piece->size() > 0;
       piece = checked<InputError>(stream->Read(1 << 20))) {
    checked(unpacked->Write(piece));
  }
  return std::make_shared<arrow::io::BufferReader>(checked(unpacked->Finish()));
}

PartReader read_pages(std::shared_ptr<arrow::io::RandomAccessFile> file, const FrameOptions& options,
                      const PageLocator& locate) {
  return PageFile(std::move(file), options, locate);
}

PartReader read_page_file(const std::filesystem::path& path, const FrameOptions& options) {
  return read_pages(open_pages(path), options);
}

}  // namespace driftline::io
