#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/arena.hpp"
#include "driftline/tpc/page_view.hpp"

namespace driftline::io {

/// Some pages of a file, in memory that is used again for the next ones.
class LoadedPages {
 public:
  /// Reads the pages that `index` lists. Neighbours in the file come in one piece.
  void load(arrow::io::RandomAccessFile& file);
  [[nodiscard]] tpc::PageView view() const;

  tpc::raw::PageIndex index;

 private:
  struct Piece {
    std::uint64_t offset;  ///< In the file.
    std::size_t size;
    std::uint8_t* bytes = nullptr;
  };

  std::vector<Piece> pieces_;  ///< By offset.
  Arena memory_;
};

/// Fills `bytes` from a place that the file was seen to have. Throws InputError if it no longer does.
void read_bytes_at(arrow::io::RandomAccessFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes);

}  // namespace driftline::io
