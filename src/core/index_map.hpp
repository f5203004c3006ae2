#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/column.hpp"

namespace driftline {

/// 2^64 over the golden ratio.
inline constexpr std::uint64_t golden_multiplier = 0x9e3779b97f4a7c15;

/// Fibonacci hashing: a place below `size` for any key.
DRIFTLINE_RULE Place scattered(std::uint64_t key, int size) {
  return Place::at((key * golden_multiplier >> 32) * static_cast<std::uint32_t>(size) >> 32);
}

/// From sparse 32-bit keys to indices, in one flat array: a look-up per hit is too hot for std::unordered_map.
class IndexMap {
 public:
  struct Entry {
    std::uint32_t key = 0;
    std::int32_t index = -1;
  };

  /// Its entries may be copied to a GPU.
  struct View {
    Column<Place, const Entry> entries;

    [[nodiscard]] DRIFTLINE_RULE Place place_of(std::uint32_t key) const {
      Place place = scattered(key, entries.rows.bound);
      while (entries[place].index >= 0 && entries[place].key != key)
        place = {(place.value + 1) & (entries.rows.bound - 1)};
      return place;
    }
    /// -1 for an unknown key.
    [[nodiscard]] DRIFTLINE_RULE std::int32_t find(std::uint32_t key) const { return entries[place_of(key)].index; }
  };

  explicit IndexMap(std::size_t most_keys) : entries_(std::bit_ceil(2 * most_keys + 2)) {}

  void add(std::uint32_t key, std::int32_t index) { entries_[view().place_of(key).value] = {key, index}; }
  [[nodiscard]] std::int32_t find(std::uint32_t key) const { return view().find(key); }
  [[nodiscard]] View view() const { return {column_of<Place>(entries_)}; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace driftline
