#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "core/scalar_lane.hpp"

namespace driftline::gpu {

/// Whether this thread of the processor is playing a kernel.
inline thread_local bool in_host_kernel = false;

[[noreturn]] void refuse_access(std::int64_t index, int size);

/// Device memory. No container converts to it, so a kernel cannot be handed the host's by mistake. On the processor
/// every access is checked, as is that it comes from a kernel.
template <class T>
class Span {
 public:
  Span() = default;
  DRIFTLINE_RULE Span(T* data, int size) : data_(data), size_(size) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  DRIFTLINE_RULE Span(const Span<Mutable>& other) : Span(other.data(), other.size()) {}

  DRIFTLINE_RULE T& operator[](std::int64_t index) const {
#ifndef DRIFTLINE_DEVICE_CODE
    if (!in_host_kernel || index < 0 || index >= size_) refuse_access(index, size_);
#endif
    return data_[index];
  }
  [[nodiscard]] DRIFTLINE_RULE T* data() const { return data_; }
  [[nodiscard]] DRIFTLINE_RULE int size() const { return size_; }
  [[nodiscard]] DRIFTLINE_RULE bool empty() const { return size_ == 0; }
  [[nodiscard]] DRIFTLINE_RULE Span part(std::int64_t first, std::int64_t count) const {
#ifndef DRIFTLINE_DEVICE_CODE
    if (first < 0 || count < 0 || first + count > size_) refuse_access(first + count, size_);
#endif
    return {data_ + first, static_cast<int>(count)};
  }
  /// For the rules that the CPU's forms use too.
  [[nodiscard]] DRIFTLINE_RULE std::span<T> view() const { return {data_, static_cast<std::size_t>(size_)}; }

 private:
  T* data_ = nullptr;
  int size_ = 0;
};

}  // namespace driftline::gpu
