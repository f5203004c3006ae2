#pragma once

// What the parsers make of a page's headers: groups of samples, which any thread can then unpack.

#include "gpu/atomics.hpp"
#include "tpc/gpu/pages.hpp"

namespace driftline::tpc::on_gpu {

/// Which of a link's channels have a sample.
struct ChannelMasks {
  static constexpr std::uint16_t all = (1 << raw::dense::groups) - 1;

  std::uint16_t place;    ///< Of the first mask byte in the page.
  std::uint16_t present;  ///< Bit i says that the eight channels from 8 i on have such a byte.

  [[nodiscard]] DRIFTLINE_RULE int end() const { return place + count_bits(present); }
  [[nodiscard]] DRIFTLINE_RULE int samples(const std::uint8_t* bytes) const {
    int count = 0;
    const int length = count_bits(present);
    DRIFTLINE_UNROLL
    for (int byte = 0; byte < raw::dense::groups; ++byte) {
      if (byte == length) break;
      count += count_bits(bytes[place + byte]);
    }
    return count;
  }
};

/// The samples of one link, or of adjacent pads, in one time bin.
struct alignas(16) SampleGroup {
  static constexpr int row_addresses = 256;

  std::int32_t time;
  std::uint32_t first_bit : 24;
  std::uint32_t count : 8;
  ChannelMasks masks;
  std::uint16_t first_address;  ///< The link's first channel in the map, or else row * row_addresses + pad.
  std::uint16_t first_digit;    ///< In the page.

  DRIFTLINE_RULE static SampleGroup of(std::int32_t time, int address, int first_bit, int count,
                                       ChannelMasks masks = {}, int first_digit = 0) {
    return {time,
            static_cast<std::uint32_t>(first_bit) % (1 << 24),
            static_cast<std::uint8_t>(count),
            masks,
            static_cast<std::uint16_t>(address),
            static_cast<std::uint16_t>(first_digit)};
  }

  [[nodiscard]] DRIFTLINE_RULE int end_digit() const { return first_digit + static_cast<int>(count); }

  /// Calls visit(digit of the page, channel or pad counted from the first) for each sample.
  template <class Visit>
  DRIFTLINE_RULE void for_each_channel(const std::uint8_t* bytes, bool is_link, Visit visit) const {
    if (!is_link) {
      for (int digit = first_digit; digit < end_digit(); ++digit) visit(digit, digit - first_digit);
      return;
    }
    int digit = first_digit;
    int place = masks.place;
    // Half a link at a time: the lanes of a warp then differ less in their number of steps than byte by byte.
    constexpr int half = raw::dense::groups / 2;
    for (int first = 0; first < raw::dense::groups; first += half) {
      std::uint64_t channels = 0;
      DRIFTLINE_UNROLL
      for (int byte = 0; byte < half; ++byte) {
        if ((masks.present >> (first + byte) & 1) != 0) channels |= std::uint64_t{bytes[place++]} << 8 * byte;
      }
      for (; channels != 0; channels &= channels - 1) visit(digit++, 8 * first + lowest_bit(channels));
    }
  }
};

struct PageTotals {
  int groups;
  int digits;
  int digits_in_piece;

  DRIFTLINE_RULE void add(int more_groups, int more_digits, bool in_piece) {
    groups += more_groups;
    digits += more_digits;
    digits_in_piece += in_piece ? more_digits : 0;
  }
};

/// A page in shared memory, and where its parser writes.
struct LoadedPage {
  const Piece& piece;
  const PageTask& task;
  const std::uint8_t* bytes;
  Span<SampleGroup> groups;
  Span<std::uint32_t> ledger;  ///< The links that have been seen, by time bin of the piece's slabs and region.

  [[nodiscard]] DRIFTLINE_RULE int two_bytes(int place) const { return bytes[place] | bytes[place + 1] << 8; }
  [[nodiscard]] DRIFTLINE_RULE int first_channel_of(int link) const {
    return task.first_channel + link * raw::channels_per_link;
  }

  /// Enters the links in the ledger.
  [[nodiscard]] DRIFTLINE_RULE bool may_send(std::int32_t time, std::uint32_t links) const {
    if (!task.page.covers(time) || (links & ~task.layout.link_set()) != 0) return false;
    const int slab = slab_at(piece.slabs, time);
    return slab < 0 ||
           (gpu::atomic_or(ledger[(slab * slab_bins + time % slab_bins) * raw::regions + task.region], links) &
            links) == 0;
  }
};

}  // namespace driftline::tpc::on_gpu
