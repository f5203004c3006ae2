#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/arena.hpp"

namespace driftline::io {

/// Bytes that wait to be read back in another order. The first few megabytes stay in memory, and the rest go into a
/// file without a name. Throws std::system_error if that fails.
class Spill {
 public:
  Spill() = default;
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  ~Spill();

  /// Until this is called all bytes stay in memory. Beside standard output is the folder for temporary files.
  void keep_beside(const std::filesystem::path& output) { output_ = output; }
  void clear();
  /// Returns the number by which read() knows them.
  std::size_t add(std::span<const std::byte> bytes);
  /// `to` is as long as they were. Several threads may read at once.
  void read(std::size_t number, std::span<std::byte> to) const;

 private:
  struct Place {
    const std::byte* in_memory;
    std::int64_t in_file;
  };

  [[noreturn]] void fail() const;

  std::optional<std::filesystem::path> output_;
  std::filesystem::path folder_;
  std::vector<Place> places_;
  Arena memory_;
  std::size_t bytes_in_memory_ = 0;
  int file_ = -1;
  std::int64_t bytes_in_file_ = 0;
};

}  // namespace driftline::io
