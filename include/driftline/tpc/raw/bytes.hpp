#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace driftline::tpc::raw {

static_assert(std::endian::native == std::endian::little, "pages are little-endian, and are read as they lie");

template <class T>
[[gnu::always_inline]] inline T load(const std::uint8_t* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
[[gnu::always_inline]] inline void store(std::uint8_t* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

/// Samples are packed without gaps, lowest bits first, and the last byte is padded.
constexpr int packed_bytes(int samples, int bits) { return (samples * bits + 7) / 8; }

/// Samples of 10 and of 12 bits both lie within two bytes.
[[gnu::always_inline]] inline int packed_sample(const std::uint8_t* samples, int index, int bits) {
  const int first_bit = index * bits;
  return (load<std::uint16_t>(samples + first_bit / 8) >> first_bit % 8) & ((1 << bits) - 1);
}

}  // namespace driftline::tpc::raw
