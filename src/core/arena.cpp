#include "core/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <utility>

namespace driftline {

void* Arena::take_bytes(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = 2 << 20;
  constexpr std::size_t least_block = 8 * huge_page;  // What is never touched costs nothing.
  const auto rounded = [](std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; };
  if (used_ > 0 && used_ + bytes > blocks_[block_].size) {
    ++block_;
    used_ = 0;
  }
  if (block_ == blocks_.size()) blocks_.push_back({{nullptr, &std::free}, 0});
  Block& block = blocks_[block_];
  if (block.size < bytes || block.size == 0) {
    const std::size_t size = rounded(std::max(bytes + bytes / 4, least_block), huge_page);
    block.size = 0;
    block.memory.reset();
    block.memory.reset(static_cast<std::byte*>(std::aligned_alloc(huge_page, size)));
    if (!block.memory) throw std::bad_alloc();
    block.size = size;
    madvise(block.memory.get(), size, MADV_HUGEPAGE);
  }
  return block.memory.get() + std::exchange(used_, used_ + rounded(bytes, cache_line));
}

}  // namespace driftline
