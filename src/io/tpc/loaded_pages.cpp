#include "io/tpc/loaded_pages.hpp"

#include <algorithm>
#include <format>

#include "io/file/arrow_status.hpp"

namespace driftline::io {

void read_bytes_at(arrow::io::RandomAccessFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes) {
  if (checked<InputError>(file.ReadAt(static_cast<std::int64_t>(offset), std::ssize(bytes), bytes.data())) !=
      std::ssize(bytes)) {
    throw InputError(std::format("the file has shrunk to under {} bytes while it was read", offset + bytes.size()));
  }
}

void LoadedPages::load(arrow::io::RandomAccessFile& file) {
  constexpr std::size_t widest_gap = 1024;  // Margin: so much padding costs less to copy than a call to the system.
  std::vector<Piece> pages;
  for (const auto& stream : index.streams) {
    for (const tpc::raw::Page& page : stream) pages.push_back({page.offset, page.used});
  }
  std::ranges::sort(pages, {}, &Piece::offset);
  pieces_.clear();
  for (const Piece& page : pages) {
    if (pieces_.empty() || page.offset > pieces_.back().offset + pieces_.back().size + widest_gap)
      pieces_.push_back(page);
    pieces_.back().size = page.offset + page.size - pieces_.back().offset;
  }
  memory_.rewind();
  for (Piece& piece : pieces_) {
    piece.bytes = memory_.take<std::uint8_t>(piece.size);
    read_bytes_at(file, piece.offset, {piece.bytes, piece.size});
  }
}

tpc::PageView LoadedPages::view() const {
  return {&index, [this](const tpc::raw::Page& page) {
            const Piece& piece = *std::prev(std::ranges::upper_bound(pieces_, page.offset, {}, &Piece::offset));
            return tpc::raw::Bytes(piece.bytes + (page.offset - piece.offset), page.used);
          }};
}

}  // namespace driftline::io
