#pragma once

#include <arrow/util/endian.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>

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

}  // namespace driftline::io::root
