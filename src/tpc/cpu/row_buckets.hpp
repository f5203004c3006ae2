#pragma once

#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "tpc/cpu/layout.hpp"

namespace driftline::tpc::cpu {

/// One row's digits in a tile. A zero word precedes the list, and list_slack follows it.
class RowBucket {
 public:
  /// Adds `count` words, at most one vector of them, and returns where to write that vector.
  Word* extend(std::size_t count) {
    if (size_ >= limit_) [[unlikely]]
      grow();
    Word* end = memory_.data() + 1 + size_;
    size_ += count;
    return end;
  }
  void clear() { size_ = 0; }
  [[nodiscard]] std::span<Word> words() const {
    return size_ == 0 ? std::span<Word>{} : std::span{memory_.data() + 1, size_};
  }

 private:
  [[gnu::noinline]] void grow() {
    memory_.reserve(size_ + 4 * list_slack, size_ == 0 ? 0 : 1 + size_)[0] = 0;
    limit_ = memory_.capacity() - 2 * list_slack;
  }

  Buffer<Word> memory_;
  std::size_t size_ = 0;
  std::size_t limit_ = 0;
};

using RowBuckets = std::vector<RowBucket>;

}  // namespace driftline::tpc::cpu
