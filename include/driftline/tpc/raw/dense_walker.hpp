#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "driftline/tpc/raw/blocks.hpp"
#include "driftline/tpc/raw/dense_link.hpp"

namespace driftline::tpc::raw {

/// Walks dense link-based pages, as raw_walk.hpp describes. A block is one time bin of the endpoint.
class DenseWalker {
 public:
  static constexpr int crossing_shift = 4;  ///< A block starts with 16 bits: the number of links, then the crossing.
  static constexpr int max_block_bytes =
      2 + max_endpoint_links * (dense::max_link_bytes + packed_bytes(channels_per_link, LinkBlock::bits));
  static constexpr int reach = max_block_bytes + sample_slack;

  explicit DenseWalker(const EndpointLayout& layout) : ledger_(layout) {}

  template <class Load, class Visit>
  [[gnu::always_inline]] void walk(std::span<const Page> pages, std::size_t index, Load&& bytes_of, Visit&& visit) {
    const Page& page = pages[index];
    const std::uint8_t* bytes = whole_page(page, bytes_of(page)).data();
    Rest rest{bytes + page.payload_begin, bytes + page.payload_end};
    bool copied = false;
    int samples = 0;
    for (int number = 0; std::cmp_less(number, page.blocks); ++number) {
      // With room for the longest block ahead, one bounds check per block is enough.
      if (!copied && rest.end - rest.begin < reach) {
        rest = {end_of_page_.data(), std::copy(rest.begin, rest.end, end_of_page_.data())};
        copied = true;
      }
      if (page.spills && number + 1 == page.blocks) {
        if (!copied) refuse_block(page, number, "is said to spill over, but starts too early for that");
        if (page.cut_block_lost) break;
        const Page& next = page_after(pages, index);
        rest.end = append_tail(rest.end, next, whole_page(next, bytes_of(next)));
      }
      const LinkBlock block = read_block(page, number, rest);
      samples += block.count;
      visit(block);
    }
    require_stated_samples(page, samples);
  }

  static const Page& page_after(std::span<const Page> pages, std::size_t index) {
    const Page& page = pages[index];
    if (index + 1 < pages.size() && page.is_followed_by(pages[index + 1])) return pages[index + 1];
    refuse_block(page, page.blocks - 1, "goes on in a page that is missing");
  }

 private:
  struct Rest {
    const std::uint8_t* begin;
    const std::uint8_t* end;
  };

  const std::uint8_t* append_tail(const std::uint8_t* end, const Page& next, Bytes bytes) {
    const int length = std::min(next.payload_begin - rdh_bytes, max_block_bytes);
    return std::copy_n(bytes.data() + rdh_bytes, length, &end_of_page_[end - end_of_page_.data()]);
  }

  [[gnu::always_inline]] LinkBlock read_block(const Page& page, int number, Rest& rest) {
    if (rest.end - rest.begin < 2) refuse_block(page, number, "starts past the end of the payload");
    const unsigned head = load<std::uint16_t>(rest.begin);
    const unsigned links = head % (1 << crossing_shift);
    if (links > max_endpoint_links) refuse_block(page, number, "has more links than an endpoint");

    const std::uint8_t* place = rest.begin + 2;
    std::uint32_t named = 0;
    std::uint32_t repeated = 0;
    int count = 0;
    for (unsigned i = 0; i < links; ++i) {
      const LinkChannels link = dense::read_link(place);
      repeated |= named & 1U << link.link;
      named |= 1U << link.link;
      count += link.samples;
      links_[i] = link;
    }
    rest.begin = place + packed_bytes(count, LinkBlock::bits);
    if (rest.begin > rest.end) refuse_block(page, number, "runs past the end of the payload");
    if (repeated != 0) refuse_block(page, number, "names a link twice");
    const std::int32_t time = page.time_at(static_cast<int>(head >> crossing_shift));
    ledger_.enter(page, number, time, named);
    return {time, {links_.data(), links}, place, count};
  }

  LinkLedger ledger_;
  std::array<LinkChannels, max_endpoint_links> links_{};
  /// The last blocks of a page, then the part of a cut block that the next page holds.
  std::array<std::uint8_t, std::size_t{2} * reach> end_of_page_{};
};

}  // namespace driftline::tpc::raw
