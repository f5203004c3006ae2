#pragma once

#include <cstddef>
#include <functional>

// The one way from files to results. While some items are being found, a later one is read and an earlier one written.

namespace driftline::jobs {

/// An item is a few events, or some sectors of a frame. Each step is told which of the slots it occupies.
struct Stream {
  int threads;        ///< In all: a finder that `find` calls takes those that are idle, and starts none of its own.
  std::size_t slots;  ///< The most items under way, which bounds the memory.
  std::function<bool(std::size_t)> read;   ///< In order. False after the last item.
  std::function<void(std::size_t)> find;   ///< Several at once. It is repeated alone if it finds the GPU's memory full.
  std::function<void(std::size_t)> write;  ///< In order.
  bool writes_root = false;                ///< Then nothing is read meanwhile, since ROOT takes one thread at a time.
};

/// Of the items that fail, the first one's error is thrown, however the threads ran.
void run(const Stream& stream);

}  // namespace driftline::jobs
