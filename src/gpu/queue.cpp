#include "gpu/queue.hpp"

#include <algorithm>
#include <cstring>
#include <format>
#include <stdexcept>

namespace driftline::gpu {

void refuse_access(std::int64_t index, int size) {
  throw std::logic_error(std::format("device memory of {} elements was used at {}{}", size, index,
                                     in_host_kernel ? "" : ", outside a kernel"));
}

Queue::Queue(Budget& budget)
    : driver_(budget.driver),
      device_(budget, Memory::device),
      pinned_(budget, Memory::pinned),
      stream_(driver_.open_stream()) {}

void* Queue::take(std::size_t count, std::size_t bytes_each) {
  if (count > INT32_MAX)
    throw DeviceMemoryError(std::format("it needs an array of {} elements, over the limit of {}", count, INT32_MAX));
  void* start = device_.take(count * bytes_each);
  // On the processor, a kernel that counts on what was there before must not pass by luck.
  if (stream() == nullptr) std::memset(start, 0xA5, count * bytes_each);
  return start;
}

void Queue::send(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (driver_.is_pinned(from)) {
    stream_->copy(to, from, bytes);
    return;
  }
  // One part crosses the bus while the next is staged.
  constexpr std::size_t part_bytes = std::size_t{2} << 20;
  std::byte* staged = stage<std::byte>(bytes).data();
  for (std::size_t done = 0; done < bytes; done += part_bytes) {
    const std::size_t part = std::min(part_bytes, bytes - done);
    std::memcpy(staged + done, static_cast<const std::byte*>(from) + done, part);
    stream_->copy(static_cast<std::byte*>(to) + done, staged + done, part);
  }
}

void Queue::scan(Span<std::uint32_t> values) {
  if (values.empty()) return;
  const Mark before = mark();
  const auto scratch = allocate<std::byte>(stream_->scan({}, values.data(), values.size()));
  stream_->scan(scratch.view(), values.data(), values.size());
  rewind(before);
}

Keyed Queue::sort(const Keyed& input, int bits) {
  const int count = input.keys.size();
  if (count == 0) return input;
  const Keyed sorted{allocate<std::uint64_t>(count), allocate<std::uint32_t>(count)};
  const SortTask task{input.keys.data(), input.values.data(), sorted.keys.data(), sorted.values.data(), count, bits};
  const Mark before = mark();
  stream_->sort(allocate<std::byte>(stream_->sort({}, task)).view(), task);
  rewind(before);
  return sorted;
}

void Queue::wait() {
  stream_->wait();
  ++waits_;
}

void Queue::rewind(const Mark& mark) {
  // The stream orders the device's own use of memory, but not the host's.
  if (pinned_.position().taken != mark.pinned.taken) wait();
  device_.rewind(mark.device);
  pinned_.rewind(mark.pinned);
}

void Queue::reset() {
  wait();
  if (kept_) {
    device_.rewind(kept_memory_.device);
    pinned_.rewind(kept_memory_.pinned);
  } else {
    device_.reset();
    pinned_.reset();
  }
}

void Queue::forget() {
  if (!kept_) return;
  kept_.reset();
  reset();
}

void Queue::settle() {
  wait();
  pinned_.release();
}

}  // namespace driftline::gpu
