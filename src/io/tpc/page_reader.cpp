#include "io/tpc/page_reader.hpp"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>

#include <algorithm>
#include <unordered_map>

#include "driftline/tpc/raw/decoder.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "io/tpc/part_readers.hpp"

namespace driftline::io {
namespace {

namespace raw = tpc::raw;

/// Gzip allows no jumps, so such a file is unpacked into memory.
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

struct LoadedPages {
  raw::PageIndex index;
  std::unordered_map<std::uint64_t, std::shared_ptr<arrow::Buffer>> bytes;  ///< By offset.
};

class PageFile {
 public:
  PageFile(const std::filesystem::path& path, const FrameOptions& options)
      : file_(open_pages(path)), whole_(options.whole) {
    std::shared_ptr<arrow::Buffer> held;
    const raw::PageLoader bytes_of = [&](const raw::Page& page) {
      return (held = read(page.offset, page.used))->span_as<std::uint8_t>();
    };
    raw::PageIndexer indexer(options.pages);
    for (const std::uint64_t size = checked<InputError>(file_->GetSize()); indexer.offset() < size;)
      indexer.add(read(indexer.offset(), raw::PageIndexer::window)->span_as<std::uint8_t>());
    index_ = std::move(indexer).finish(bytes_of);
    for (int sector = 0; sector < raw::sectors; ++sector) {
      const int latest = raw::latest_time_in(index_, sector, bytes_of);
      latest_time_ = std::max(latest_time_, latest);
      if (latest >= 0) sectors_.push_back(sector);
    }
    warnings_ = index_.report.warnings();
    if (index_.report.pages == 0)
      warnings_.emplace_back("the file holds no page: it is a frame without digits, or what a failed copy left");
    std::ranges::copy(check_selection(options, {}, {sectors_.begin(), sectors_.end()}), std::back_inserter(warnings_));
    std::erase_if(sectors_, [&](int sector) { return !options.sectors.contains(sector); });
  }

  std::optional<FramePart> operator()() {
    if (std::exchange(started_, true) && next_ == sectors_.size()) return std::nullopt;
    const auto pages = std::make_shared<LoadedPages>();
    pages->index.format = index_.format;
    for (const std::size_t end = whole_ ? sectors_.size() : std::min(next_ + 1, sectors_.size()); next_ < end; ++next_)
      load(sectors_[next_], *pages);
    const auto bytes_of = [&bytes = pages->bytes](const raw::Page& page) {
      return bytes.at(page.offset)->span_as<std::uint8_t>();
    };
    return FramePart{.digits = {.owner = pages},
                     .pages = tpc::PageView{&pages->index, bytes_of},
                     .ends_frame = next_ == sectors_.size(),
                     .latest_time = latest_time_,
                     .share_read = static_cast<double>(next_ + 1) / static_cast<double>(sectors_.size() + 1),
                     .warnings = std::exchange(warnings_, {})};
  }

 private:
  [[nodiscard]] std::shared_ptr<arrow::Buffer> read(std::uint64_t offset, std::size_t size) const {
    return checked<InputError>(file_->ReadAt(static_cast<std::int64_t>(offset), static_cast<std::int64_t>(size)));
  }

  void load(int sector, LoadedPages& pages) {
    for (int endpoint = 0; endpoint < raw::endpoints_per_sector; ++endpoint) {
      const int stream = sector * raw::endpoints_per_sector + endpoint;
      pages.index.streams[stream] = std::move(index_.streams[stream]);
      for (const raw::Page& page : pages.index.streams[stream]) pages.bytes[page.offset] = read(page.offset, page.used);
    }
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  bool whole_;
  raw::PageIndex index_;
  std::vector<int> sectors_;
  std::vector<std::string> warnings_;
  int latest_time_ = 0;
  std::size_t next_ = 0;
  bool started_ = false;
};

}  // namespace

PartReader read_page_file(const std::filesystem::path& path, const FrameOptions& options) {
  return PageFile(path, options);
}

}  // namespace driftline::io
