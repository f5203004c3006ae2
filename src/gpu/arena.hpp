#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <vector>

#include "gpu/driver.hpp"

namespace driftline::gpu {

/// The memory that one finder may hold.
struct Budget {
  const Driver& driver;
  std::size_t limit;
  std::function<void()> reclaim;  ///< Frees what is held but not in use.
  /// Each array on the device gets an allocation of its own and of its exact size, so that a memory checker sees its
  /// bounds. No address then comes twice.
  bool separate_arrays = false;
  std::atomic<std::size_t> held = 0;
};

/// Hands out memory by moving a position through large chunks, which it keeps. Asking the driver would stall the GPU.
class Arena {
 public:
  static constexpr std::size_t alignment = 256;

  struct Position {
    std::size_t chunk = 0;
    std::size_t offset = 0;
    std::size_t taken = 0;
  };

  Arena(Budget& budget, Memory memory) : budget_(budget), memory_(memory) {}
  ~Arena() { release(); }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Throws DeviceMemoryError.
  void* take(std::size_t bytes);
  [[nodiscard]] Position position() const { return position_; }
  void rewind(const Position& to);
  /// Rewinds to the start, and makes sure that the same job again finds room in one chunk.
  void reset();
  void release();

 private:
  struct Chunk {
    std::byte* start;
    std::size_t bytes;
  };

  bool add_chunk(std::size_t bytes);
  void add_needed_chunk(std::size_t bytes);
  [[nodiscard]] bool separates() const { return budget_.separate_arrays && memory_ == Memory::device; }
  [[nodiscard]] std::size_t cost_of(std::size_t bytes) const { return memory_ == Memory::device ? bytes : 0; }

  Budget& budget_;
  Memory memory_;
  std::vector<Chunk> chunks_;
  Position position_;
  std::size_t most_taken_ = 0;
};

}  // namespace driftline::gpu
