#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "driftline/tpc/raw/bytes.hpp"
#include "driftline/tpc/raw/page.hpp"

// What the walkers hand to a visitor. A block has been checked, and its memory lasts until the visitor returns.

namespace driftline::tpc::raw {

/// This many bytes after a block's samples may be read, so that vector loads need no mask. They hold anything.
inline constexpr int sample_slack = 64;

struct LinkChannels {
  std::uint64_t low;   ///< Bit i: channel i has a sample.
  std::uint16_t high;  ///< Channels 64 to 79.
  std::uint8_t link;   ///< Counted within the region.
  std::uint8_t samples;

  [[gnu::always_inline]] static LinkChannels of(unsigned link, std::uint64_t low, std::uint16_t high) {
    return {low, high, static_cast<std::uint8_t>(link),
            static_cast<std::uint8_t>(std::popcount(low) + std::popcount(high))};
  }
};

/// Some links in one time bin.
struct LinkBlock {
  static constexpr int bits = 12;

  std::int32_t time;
  std::span<const LinkChannels> links;
  const std::uint8_t* samples;  ///< For packed_sample: link after link, each in the order of its channels.
  int count;
};

/// Adjacent pads of a row, which have the row's samples from the end of the run before up to `end`.
struct Run {
  std::uint8_t first_pad;
  std::uint8_t end;
};

/// One row, or a stretch of it, in one time bin.
struct RowBlock {
  std::int32_t time;
  int row;
  std::span<const Run> runs;    ///< Ascending, and none is empty.
  const std::uint8_t* samples;  ///< For packed_sample.
  int count;
  int bits;
};

// The rest serves the walkers.

[[noreturn]] void refuse_block(const Page& page, int block, std::string_view cause);
void require_stated_samples(const Page& page, int found);

inline Bytes whole_page(const Page& page, Bytes bytes) {
  if (bytes.size() < page.used) refuse(page, "truncated before the end that its RDH states");
  return bytes;
}

/// Remembers which links have sent each recent time bin, because a second copy would put two digits in a cell.
class LinkLedger {
 public:
  explicit LinkLedger(const EndpointLayout& layout) : own_links_(layout.link_set()) {}

  /// `links` has a bit for each link of the block.
  [[gnu::always_inline]] void enter(const Page& page, int block, std::int32_t time, std::uint32_t links) {
    if (!page.covers(time)) refuse_block(page, block, "is outside the time bins that the header states");
    if ((links & ~own_links_) != 0) refuse_block(page, block, "names a link that this endpoint does not have");
    Sent& sent = recent_[static_cast<unsigned>(time) % recent_.size()];
    const std::uint32_t earlier = sent.time == time ? sent.links : 0;
    if ((earlier & links) != 0) refuse_block(page, block, "repeats a time bin that its link has already sent");
    sent = {time, earlier | links};
  }

 private:
  struct Sent {
    std::int32_t time;
    std::uint32_t links;
  };

  std::uint32_t own_links_;
  std::array<Sent, 512> recent_{};  ///< No header can state a longer span.
};

}  // namespace driftline::tpc::raw
