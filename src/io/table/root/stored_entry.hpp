#pragma once

#include <TBranch.h>
#include <arrow/util/endian.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>

// Trees are read as the bytes that their branches store. That needs no dictionary, and no buffer is sized by a count
// that the file merely claims.

namespace driftline::io::root {

/// ROOT stores numbers big-endian.
template <class T>
T number_at(std::span<const char> bytes, std::size_t byte) {
  std::tuple_element_t<std::countr_zero(sizeof(T)),
                       std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>
      bits{};
  std::memcpy(&bits, bytes.subspan(byte, sizeof(T)).data(), sizeof(T));
  return std::bit_cast<T>(arrow::bit_util::FromBigEndian(bits));
}

/// Also the buffer for compression that each branch keeps, which is as large as its largest basket.
void free_baskets(TBranch& branch);

/// One entry of a branch without sub-branches. Its basket is freed with the last entry in it.
class StoredEntry {
 public:
  StoredEntry(TBranch& branch, std::int64_t entry);
  StoredEntry(const StoredEntry&) = delete;
  StoredEntry& operator=(const StoredEntry&) = delete;
  ~StoredEntry();

  [[nodiscard]] std::span<const char> bytes() const { return bytes_; }

  template <class T>
  [[nodiscard]] T number_at(std::size_t byte) const {
    return root::number_at<T>(bytes_, byte);
  }

 private:
  TBranch* branch_;
  bool ends_basket_ = false;
  std::span<const char> bytes_;
};

}  // namespace driftline::io::root
