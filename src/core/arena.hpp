#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace driftline {

/// Memory that is handed out in one direction and taken back all at once. It lies in huge pages where the system has
/// them, since scattered reads otherwise spend much of their time on translating addresses.
class Arena {
 public:
  /// Not initialised.
  template <class T>
  T* take(std::size_t count) {
    return static_cast<T*>(take_bytes(count * sizeof(T)));
  }
  /// Keeps the memory for what is taken next.
  void rewind() { block_ = used_ = 0; }

 private:
  struct Block {
    std::unique_ptr<std::byte, decltype(&std::free)> memory;
    std::size_t size;
  };

  void* take_bytes(std::size_t bytes);

  std::vector<Block> blocks_;
  std::size_t block_ = 0;
  std::size_t used_ = 0;  ///< Of that block.
};

}  // namespace driftline
