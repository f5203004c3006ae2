#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

// Encodings of the Parquet format. Each function writes at `out`, and returns the end of what it wrote.

namespace driftline::io::encoding {

static_assert(std::endian::native == std::endian::little);

inline std::uint8_t* varint(std::uint64_t value, std::uint8_t* out) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<std::uint8_t>(value | 0x80);
  *out++ = static_cast<std::uint8_t>(value);
  return out;
}

inline std::uint8_t* zigzag(std::int32_t value, std::uint8_t* out) {
  return varint(static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31), out);
}

/// The definition levels of a flat column without nulls: their length in bytes, and one run of ones.
inline std::uint8_t* all_defined(std::size_t count, std::uint8_t* out) {
  std::uint8_t* end = varint(count << 1, out + sizeof(std::uint32_t));
  *end++ = 1;
  const auto length = static_cast<std::uint32_t>(end - out - sizeof(std::uint32_t));
  std::memcpy(out, &length, sizeof length);
  return end;
}

/// BYTE_STREAM_SPLIT: every value's first byte, then every value's second, and so on.
template <class T>
std::uint8_t* byte_stream_split(std::span<const T> values, std::uint8_t* out) {
  constexpr std::size_t block = 256;  // Within one the compiler sees that the streams do not overlap.
  std::array<std::uint8_t, block * sizeof(T)> bytes{};
  std::array<std::array<std::uint8_t, block>, sizeof(T)> streams{};
  for (std::size_t first = 0; first < values.size(); first += block) {
    const std::size_t count = std::min(block, values.size() - first);
    std::memcpy(bytes.data(), &values[first], count * sizeof(T));
    for (std::size_t value = 0; value < block; ++value) {
      for (std::size_t byte = 0; byte < sizeof(T); ++byte) streams[byte][value] = bytes[value * sizeof(T) + byte];
    }
    for (std::size_t byte = 0; byte < sizeof(T); ++byte)
      std::memcpy(out + byte * values.size() + first, streams[byte].data(), count);
  }
  return out + values.size_bytes();
}

inline constexpr std::size_t miniblock = 32;

/// Unrolled for one width, every shift is a constant.
template <int width>
std::uint8_t* bit_packed(std::span<const std::uint32_t, miniblock> values, std::uint8_t* out) {
  std::uint64_t pending = 0;
  int bits = 0;
#pragma GCC unroll 32
  for (std::size_t index = 0; index < miniblock; ++index) {
    pending |= std::uint64_t{values[index]} << bits;
    bits += width;
    if (bits < 32) continue;
    std::memcpy(out, &pending, sizeof(std::uint32_t));
    out += sizeof(std::uint32_t);
    pending >>= 32;
    bits -= 32;
  }
  return out;
}

inline constexpr auto bit_packers = []<int... width>(std::integer_sequence<int, width...>) {
  return std::array{&bit_packed<width>...};
}(std::make_integer_sequence<int, 33>());

/// DELTA_BINARY_PACKED, of at least one value. Differences wrap around in 32 bits, as the format asks.
template <class T>
std::uint8_t* delta_binary_packed(std::span<const T> values, std::uint8_t* out) {
  constexpr std::size_t miniblocks = 4;
  constexpr std::size_t block = miniblocks * miniblock;
  out =
      zigzag(static_cast<std::int32_t>(values.front()), varint(values.size(), varint(miniblocks, varint(block, out))));
  for (std::size_t first = 1; first < values.size(); first += block) {
    const std::size_t count = std::min(block, values.size() - first);
    std::array<std::uint32_t, block> steps{};
    std::int32_t least = INT32_MAX;
    for (std::size_t index = 0; index < count; ++index) {
      steps[index] =
          static_cast<std::uint32_t>(values[first + index]) - static_cast<std::uint32_t>(values[first + index - 1]);
      least = std::min(least, static_cast<std::int32_t>(steps[index]));
    }
    for (std::size_t index = 0; index < count; ++index) steps[index] -= static_cast<std::uint32_t>(least);
    std::uint8_t* widths = zigzag(least, out);
    out = widths + miniblocks;
    for (std::size_t part = 0; part < miniblocks; ++part) {
      const auto own = std::span(steps).subspan(part * miniblock).template first<miniblock>();
      std::uint32_t any = 0;
      for (const std::uint32_t step : own) any |= step;
      widths[part] = static_cast<std::uint8_t>(std::bit_width(any));
      out = bit_packers[widths[part]](own, out);
    }
  }
  return out;
}

}  // namespace driftline::io::encoding
