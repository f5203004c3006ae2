#pragma once

#include <array>
#include <cstdint>

#include "driftline/tpc/raw/blocks.hpp"

// A link's header in a dense block. Its 80 channels form ten groups of eight, and only groups with a sample have a
// mask byte. Which do is as good as random, so the header is read without a branch.

namespace driftline::tpc::raw::dense {

inline constexpr unsigned link_bits = 0x1F;
inline constexpr unsigned all_groups_flag = 0x20;  ///< Then no byte for groups 0 to 7 follows.
inline constexpr int high_groups_shift = 6;        ///< Groups 8 and 9 have the first byte's top bits.
inline constexpr int groups = channels_per_link / 8;
inline constexpr int max_link_bytes = 2 + groups;

/// Spreads adjacent bytes out to the places of a byte's set bits, as PDEP would on the processors that have it.
struct Spread {
  std::array<std::uint64_t, 3> arrivals;  ///< The bytes that take a value from 4, then 2, then 1 bytes below.
  std::uint64_t places;

  static constexpr Spread to(unsigned present) {
    Spread spread{};
    const auto byte = [](int place) { return std::uint64_t{0xFF} << 8 * place; };
    for (int from = 0; present != 0; present &= present - 1, ++from) {
      const int distance = std::countr_zero(present) - from;
      int place = from;
      for (int step = 0; step < 3; ++step) {
        if (const int hop = distance & (4 >> step); hop != 0) spread.arrivals[step] |= byte(place += hop);
      }
      spread.places |= byte(place);
    }
    return spread;
  }

  [[gnu::always_inline]] std::uint64_t operator()(std::uint64_t bytes) const {
    bytes ^= (bytes ^ bytes << 32) & arrivals[0];
    bytes ^= (bytes ^ bytes << 16) & arrivals[1];
    bytes ^= (bytes ^ bytes << 8) & arrivals[2];
    return bytes & places;
  }
};

alignas(sizeof(Spread)) inline constexpr auto spreads = [] {
  std::array<Spread, 256> table{};
  for (unsigned present = 0; present < table.size(); ++present) table[present] = Spread::to(present);
  return table;
}();

/// Moves `place` past the header. Reads up to max_link_bytes, whatever the header's length.
[[gnu::always_inline]] inline LinkChannels read_link(const std::uint8_t*& place) {
  const unsigned first = place[0];
  const unsigned has_all = first / all_groups_flag % 2;
  const unsigned low_groups = (place[1] | -has_all) % 256;
  const unsigned high_groups = (first >> high_groups_shift | -has_all) % 4;
  const std::uint8_t* low_masks = place + 2 - has_all;
  const std::uint8_t* high_masks = low_masks + std::popcount(low_groups);
  place = high_masks + (high_groups + 1) / 2;
  // Without group 8, the first byte is group 9's.
  const unsigned high = load<std::uint16_t>(high_masks) << (high_groups % 2 == 0 ? 8 : 0);
  return LinkChannels::of(first & link_bits, spreads[low_groups](load<std::uint64_t>(low_masks)),
                          static_cast<std::uint16_t>(high & spreads[high_groups].places));
}

}  // namespace driftline::tpc::raw::dense
