#pragma once

// Where a block starts depends on the one before, so one thread reads a page's headers. It lists groups of samples,
// which the other threads then unpack. The checks are those of the walkers, which name a fault that is found here.

#include "driftline/tpc/raw/improved_walker.hpp"
#include "driftline/tpc/raw/row_walker.hpp"
#include "gpu/atomics.hpp"
#include "tpc/gpu/pages.hpp"

namespace driftline::tpc::on_gpu {

/// The samples of one link, or of adjacent pads, in one time bin.
struct SampleGroup {
  std::uint64_t low_channels;
  std::uint16_t high_channels;
  std::uint16_t first;        ///< The link's first channel in the map, or the first pad.
  std::uint16_t first_digit;  ///< In the page.
  std::uint8_t row;
  std::uint8_t count;
  std::int32_t time;
  int first_bit;
};

/// Of a row-based page, counted through time, row and pad.
struct CellRange {
  std::int64_t first = -1;
  std::int64_t end = -1;
};

class PageParser {
 public:
  /// `ledger` has the links that have been seen, by time bin of the piece's slabs and region.
  DRIFTLINE_RULE PageParser(const Piece& piece, const PageTask& task, const std::uint8_t* bytes, Span<SampleGroup> room,
                            Span<std::uint32_t> ledger)
      : piece_(piece),
        task_(task),
        page_(task.page),
        bytes_(bytes),
        room_(room),
        ledger_(ledger),
        place_(page_.payload_begin) {}

  /// False for a faulty page.
  DRIFTLINE_RULE bool parse() {
    for (int block = 0; block < int{page_.blocks}; ++block) {
      const bool sound = page_.format == raw::Format::link_dense      ? dense_block(block)
                         : page_.format == raw::Format::link_improved ? improved_block()
                                                                      : row_block(block);
      if (!sound) return false;
    }
    return page_.cut_block_lost || digits == int{page_.samples};
  }

  int groups = 0;
  int digits = 0;
  int digits_in_piece = 0;
  CellRange cells;

 private:
  [[nodiscard]] DRIFTLINE_RULE int two_bytes(int place) const { return bytes_[place] | bytes_[place + 1] << 8; }

  DRIFTLINE_RULE bool add(SampleGroup group, int count) {
    if (count == 0) return true;
    if (digits + count > int{page_.samples} || groups == room_.size()) return false;
    group.count = static_cast<std::uint8_t>(count);
    group.first_digit = static_cast<std::uint16_t>(digits);
    room_[groups++] = group;
    digits += count;
    digits_in_piece += piece_.times.contains(group.time) ? count : 0;
    return true;
  }

  [[nodiscard]] DRIFTLINE_RULE bool may_send(std::int32_t time, std::uint32_t links) const {
    if (!page_.covers(time) || (links & ~task_.layout.link_set()) != 0) return false;
    const int slab = slab_at(piece_.slabs, time);
    return slab < 0 ||
           (gpu::atomic_or(ledger_[(slab * slab_bins + time % slab_bins) * raw::regions + task_.region], links) &
            links) == 0;
  }

  /// Bit i of `present` says that the eight channels from 8 i on have a byte at `place`, which moves past them.
  DRIFTLINE_RULE SampleGroup link_group(int link, unsigned present, int& place, std::int32_t time) const {
    SampleGroup group{.first = static_cast<std::uint16_t>(task_.first_channel + link * raw::channels_per_link),
                      .time = time};
    for (; present != 0; present &= present - 1) {
      const int byte = lowest_bit(present);
      const std::uint64_t mask = bytes_[place++];
      if (byte < 8) {
        group.low_channels |= mask << 8 * byte;
      } else {
        group.high_channels |= mask << 8 * (byte - 8);
      }
    }
    return group;
  }
  DRIFTLINE_RULE static int samples_in(const SampleGroup& group) {
    return count_bits(group.low_channels) + count_bits(group.high_channels);
  }

  DRIFTLINE_RULE bool dense_block(int block) {
    using Walker = raw::DenseWalker;
    int end = page_.payload_end;
    if (page_.spills && block + 1 == int{page_.blocks}) {
      if (end - place_ >= Walker::reach) return false;
      if (page_.cut_block_lost) return true;
      end += task_.tail;
    }
    if (end - place_ < 2) return false;
    const int links = two_bytes(place_) % (1 << Walker::crossing_shift);
    const std::int32_t time = page_.time_at(two_bytes(place_) >> Walker::crossing_shift);
    if (links > raw::max_endpoint_links) return false;
    place_ += 2;
    const int first_group = groups;
    const int first_digit = digits;
    std::uint32_t named = 0;
    for (int index = 0; index < links; ++index) {
      const unsigned head = bytes_[place_++];
      const unsigned present = (head & raw::dense::all_groups_flag) != 0
                                   ? (1U << raw::dense::groups) - 1
                                   : head >> raw::dense::high_groups_shift << 8 | bytes_[place_++];
      const int link = static_cast<int>(head & raw::dense::link_bits);
      SampleGroup group = link_group(link, present, place_, time);
      group.first_bit = (digits - first_digit) * raw::LinkBlock::bits;
      if ((named >> link & 1) != 0 || !add(group, samples_in(group))) return false;
      named |= 1U << link;
    }
    for (int group = first_group; group < groups; ++group) room_[group].first_bit += 8 * place_;
    place_ += raw::packed_bytes(digits - first_digit, raw::LinkBlock::bits);
    return place_ <= end && may_send(time, named);
  }

  DRIFTLINE_RULE bool improved_block() {
    using Walker = raw::ImprovedWalker;
    const int head = place_;
    if (head + Walker::word_bytes > int{page_.payload_end} || bytes_[head + Walker::marker_place] != Walker::marker)
      return false;
    const int link = bytes_[head + Walker::link_place];
    const int crossing_and_length = two_bytes(head + Walker::crossing_place);
    const int words = crossing_and_length >> Walker::length_shift;
    const std::int32_t time = page_.time_at(page_.first_crossing + crossing_and_length % (1 << Walker::length_shift));
    SampleGroup group = link_group(link, (1U << raw::dense::groups) - 1, place_, time);
    group.first_bit = 8 * (head + Walker::word_bytes);
    place_ = head + (1 + words) * Walker::word_bytes;
    return words == Walker::words_for(samples_in(group)) && place_ <= int{page_.payload_end} && link < 32 &&
           may_send(time, 1U << link) && add(group, samples_in(group));
  }

  /// Moves on by `count` bytes, if the payload has them.
  DRIFTLINE_RULE bool skip(int count) { return (place_ += count) <= int{page_.payload_end}; }

  DRIFTLINE_RULE bool row_block(int block) {
    if (!skip(place_ % 2 + 2)) return false;
    const int head = two_bytes(place_ - 2);
    unsigned rows = head % (1 << raw::RowWalker::endpoint_shift);
    if (rows == 0) return true;
    if (head >> raw::RowWalker::endpoint_shift != int{page_.endpoint} || rows >> task_.layout.rows != 0) return false;
    int position = place_;
    if (!skip(2 * (count_bits(rows) - 1))) return false;
    for (;; position += 2) {
      if (!row(lowest_bit(rows), page_.first_time + block)) return false;
      rows &= rows - 1;
      if (rows == 0) return true;
      if (two_bytes(position) != place_) return false;
    }
  }

  DRIFTLINE_RULE bool row(int number, std::int32_t time) {
    const int first_run = place_ + 1;
    if (!skip(1) || bytes_[first_run - 1] == 0 || !skip(2 * bytes_[first_run - 1])) return false;
    const int bits = raw::sample_bits(page_.format);
    int count = 0;
    int next_pad = 0;
    for (int run = first_run; run < place_; run += 2) {
      const int first_pad = bytes_[run];
      const int end = bytes_[run + 1];
      const SampleGroup group{.first = static_cast<std::uint16_t>(first_pad),
                              .row = static_cast<std::uint8_t>(task_.layout.first_row + number),
                              .time = time,
                              .first_bit = 8 * place_ + count * bits};
      if (end <= count || first_pad < next_pad || !add(group, end - count)) return false;
      next_pad = first_pad + end - count;
      count = end;
    }
    const std::int64_t row_start = (std::int64_t{time} * raw::max_endpoint_rows + number) * 256;
    cells = {cells.first < 0 ? row_start + bytes_[first_run] : cells.first, row_start + next_pad};
    return next_pad <= int{task_.layout.pads[number]} && skip(raw::packed_bytes(count, bits));
  }

  const Piece& piece_;
  const PageTask& task_;
  const raw::Page& page_;
  const std::uint8_t* bytes_;
  Span<SampleGroup> room_;
  Span<std::uint32_t> ledger_;
  int place_;
};

}  // namespace driftline::tpc::on_gpu
