#pragma once

#include <array>
#include <span>
#include <utility>

#include "driftline/tpc/raw/blocks.hpp"

namespace driftline::tpc::raw {

/// Walks improved link-based pages, as raw_walk.hpp describes. A block is one link in one time bin.
class ImprovedWalker {
 public:
  // A block is a header word and payload words, of 16 bytes each. The header starts with the channel mask.
  static constexpr int word_bytes = 16;
  static constexpr int samples_per_word = 10;  ///< Five in the low 60 bits of each half.
  static constexpr int crossing_place = 10;    ///< 16 bits: the crossing, then the number of payload words.
  static constexpr int length_shift = 12;
  static constexpr int link_place = 13;
  static constexpr int marker_place = 15;
  static constexpr int marker = 0xFC;

  static constexpr int words_for(int samples) { return (samples + samples_per_word - 1) / samples_per_word; }

  explicit ImprovedWalker(const EndpointLayout& layout) : ledger_(layout) {}

  template <class Load, class Visit>
  [[gnu::always_inline]] void walk(std::span<const Page> pages, std::size_t index, Load&& bytes_of, Visit&& visit) {
    const Page& page = pages[index];
    const std::uint8_t* bytes = whole_page(page, bytes_of(page)).data();
    int place = page.payload_begin;
    const int end = page.payload_end;
    int samples = 0;
    for (int number = 0; std::cmp_less(number, page.blocks); ++number) {
      if (place + word_bytes > end) refuse_block(page, number, "starts past the end of the payload");
      const std::uint8_t* head = bytes + place;
      if (head[marker_place] != marker) refuse_block(page, number, "has a header that does not end in 0xfc");
      const auto link = LinkChannels::of(head[link_place], load<std::uint64_t>(head), load<std::uint16_t>(head + 8));
      const int crossing_and_length = load<std::uint16_t>(head + crossing_place);
      const int words = crossing_and_length >> length_shift;
      if (words != words_for(link.samples)) refuse_block(page, number, "has a length unlike its channel mask's");
      place += (1 + words) * word_bytes;
      if (place > end) refuse_block(page, number, "runs past the end of the payload");

      const std::int32_t time = page.time_at(page.first_crossing + crossing_and_length % (1 << length_shift));
      ledger_.enter(page, number, time, link.link < 32 ? 1U << link.link : ~0U);
      close_gaps(head + word_bytes, words);
      samples += link.samples;
      visit(LinkBlock{time, {&link, 1}, samples_.data(), link.samples});
    }
    require_stated_samples(page, samples);
  }

 private:
  /// Packs the samples as the dense format does, so that one visitor serves both.
  [[gnu::always_inline]] void close_gaps(const std::uint8_t* payload, int words) {
    std::uint8_t* packed = samples_.data();
    for (int word = 0; word < words; ++word, payload += word_bytes, packed += word_bytes - 1) {
      const auto second = load<std::uint64_t>(payload + 8);
      store(packed, (load<std::uint64_t>(payload) & UINT64_MAX >> 4) | second << 60);
      store(packed + 8, second >> 4);
    }
  }

  LinkLedger ledger_;
  std::array<std::uint8_t, packed_bytes(channels_per_link, LinkBlock::bits) + sample_slack> samples_{};
};

}  // namespace driftline::tpc::raw
