#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace driftline {

/// From sparse 32-bit keys to indices, in one flat array: a look-up per hit is too hot for std::unordered_map.
class IndexMap {
 public:
  explicit IndexMap(std::size_t most_keys)
      : entries_(std::bit_ceil(2 * most_keys + 2)), shift_(64 - std::countr_zero(entries_.size())) {}

  void add(std::uint32_t key, std::int32_t index) { entries_[place_of(key)] = {key, index}; }
  /// -1 for an unknown key.
  [[nodiscard]] std::int32_t find(std::uint32_t key) const { return entries_[place_of(key)].index; }

 private:
  struct Entry {
    std::uint32_t key = 0;
    std::int32_t index = -1;
  };

  [[nodiscard]] std::size_t place_of(std::uint32_t key) const {
    std::size_t place = (key * 0x9e3779b97f4a7c15) >> shift_;
    while (entries_[place].index >= 0 && entries_[place].key != key) place = (place + 1) & (entries_.size() - 1);
    return place;
  }

  std::vector<Entry> entries_;
  int shift_;
};

}  // namespace driftline
