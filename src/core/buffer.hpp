#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

namespace driftline {

/// Scratch memory that only grows and, unlike a vector, is never initialised.
template <class T>
class Buffer {
 public:
  /// Makes room for `count` elements, keeping the first `kept`.
  T* reserve(std::size_t count, std::size_t kept = 0) {
    if (count > capacity_) {
      auto larger = std::make_unique_for_overwrite<T[]>(count + count / 4);
      std::copy_n(data_.get(), kept, larger.get());
      data_ = std::move(larger);
      capacity_ = count + count / 4;
    }
    return data_.get();
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  std::unique_ptr<T[]> data_;
  std::size_t capacity_ = 0;
};

}  // namespace driftline
