#include "gpu/arena.hpp"

#include <algorithm>
#include <format>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace driftline::gpu {
namespace {

/// Only kernels on the processor are ever built with AddressSanitizer, which then sees each array's own bounds.
void set_accessible([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes,
                    [[maybe_unused]] bool accessible) {
#ifdef __SANITIZE_ADDRESS__
  (accessible ? __asan_unpoison_memory_region : __asan_poison_memory_region)(start, bytes);
#endif
}

}  // namespace

void* Arena::take(std::size_t bytes) {
  if (separates()) {
    const std::size_t exact = std::max<std::size_t>(bytes, 1);
    if (!add_chunk(exact)) add_needed_chunk(exact);
    position_.taken += exact;
    set_accessible(chunks_.back().start, bytes, true);
    return chunks_.back().start;
  }
  const std::size_t padded = (bytes / alignment + 1) * alignment;
  while (position_.chunk < chunks_.size() && position_.offset + padded > chunks_[position_.chunk].bytes)
    position_ = {position_.chunk + 1, 0, position_.taken};
  if (position_.chunk == chunks_.size()) {
    constexpr std::size_t smallest_chunk = 1 << 16;
    const std::size_t ample = chunks_.empty() ? most_taken_ + most_taken_ / 4 : position_.taken / 2;
    if (!add_chunk(std::max({padded, ample, smallest_chunk}))) add_needed_chunk(padded);
  }
  void* start = chunks_[position_.chunk].start + position_.offset;
  position_.offset += padded;
  position_.taken += padded;
  most_taken_ = std::max(most_taken_, position_.taken);
  set_accessible(start, bytes, true);
  return start;
}

bool Arena::add_chunk(std::size_t bytes) {
  chunks_.reserve(chunks_.size() + 1);
  const bool allowed = budget_.held.fetch_add(cost_of(bytes)) + cost_of(bytes) <= budget_.limit;
  void* start = allowed ? budget_.driver.allocate(memory_, bytes) : nullptr;
  if (start == nullptr) {
    budget_.held -= cost_of(bytes);
    return false;
  }
  chunks_.push_back({static_cast<std::byte*>(start), bytes});
  set_accessible(chunks_.back().start, bytes, false);
  return true;
}

void Arena::add_needed_chunk(std::size_t bytes) {
  budget_.reclaim();
  if (add_chunk(bytes)) return;
  throw DeviceMemoryError(
      std::format("it needs more than {:.1f} MB of {} memory, and {:.1f} MB of the device's may be used",
                  1e-6 * static_cast<double>(position_.taken + bytes), memory_ == Memory::device ? "device" : "pinned",
                  1e-6 * static_cast<double>(budget_.limit)));
}

void Arena::rewind(const Position& to) {
  if (separates()) return;  // Queued work may still use the arrays, so they go only with a reset.
  for (std::size_t chunk = to.chunk; chunk <= position_.chunk && chunk < chunks_.size(); ++chunk) {
    const std::size_t first = chunk == to.chunk ? to.offset : 0;
    const std::size_t end = chunk == position_.chunk ? position_.offset : chunks_[chunk].bytes;
    set_accessible(chunks_[chunk].start + first, end - first, false);
  }
  position_ = to;
}

void Arena::reset() {
  rewind({});
  if (chunks_.size() > 1 || separates()) release();
}

void Arena::release() {
  for (const Chunk& chunk : chunks_) {
    budget_.driver.release(memory_, chunk.start);
    budget_.held -= cost_of(chunk.bytes);
  }
  chunks_.clear();
  position_ = {};
}

}  // namespace driftline::gpu
