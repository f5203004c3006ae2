#pragma once

// Improved and row-based pages state their blocks' lengths, so one thread hops from header to header. The checks are
// those of the walkers, which name a fault that is found here.

#include "driftline/tpc/raw/improved_walker.hpp"
#include "driftline/tpc/raw/row_walker.hpp"
#include "tpc/gpu/sample_groups.hpp"

namespace driftline::tpc::on_gpu {

/// Of a row-based page, counted through time, row and pad.
struct CellRange {
  std::int64_t first = -1;
  std::int64_t end = -1;
};

class PageParser {
 public:
  DRIFTLINE_RULE explicit PageParser(const LoadedPage& loaded)
      : loaded_(loaded), task_(loaded.task), page_(task_.page), place_(page_.payload_begin) {}

  /// False for a faulty page.
  DRIFTLINE_RULE bool parse() {
    for (int block = 0; block < int{page_.blocks}; ++block) {
      if (!(page_.format == raw::Format::link_improved ? improved_block() : row_block(block))) return false;
    }
    return true;
  }

  PageTotals totals{};
  CellRange cells;

 private:
  DRIFTLINE_RULE bool add(SampleGroup group) {
    const int count = group.count;
    if (count == 0) return true;
    if (totals.digits + count > int{page_.samples} || totals.groups == loaded_.groups.size()) return false;
    group.first_digit = static_cast<std::uint16_t>(totals.digits);
    loaded_.groups[totals.groups] = group;
    totals.add(1, count, loaded_.piece.times.contains(group.time));
    return true;
  }

  DRIFTLINE_RULE bool improved_block() {
    using Walker = raw::ImprovedWalker;
    const int head = place_;
    if (head + Walker::word_bytes > int{page_.payload_end} ||
        loaded_.bytes[head + Walker::marker_place] != Walker::marker)
      return false;
    const int link = loaded_.bytes[head + Walker::link_place];
    const int crossing_and_length = loaded_.two_bytes(head + Walker::crossing_place);
    const int words = crossing_and_length >> Walker::length_shift;
    const std::int32_t time = page_.time_at(page_.first_crossing + crossing_and_length % (1 << Walker::length_shift));
    const ChannelMasks masks{static_cast<std::uint16_t>(head), ChannelMasks::all};
    const int count = masks.samples(loaded_.bytes);
    place_ = head + (1 + words) * Walker::word_bytes;
    return words == Walker::words_for(count) && place_ <= int{page_.payload_end} && link < 32 &&
           loaded_.may_send(time, 1U << link) &&
           add(SampleGroup::of(time, loaded_.first_channel_of(link), 8 * (head + Walker::word_bytes), count, masks));
  }

  /// Moves on by `count` bytes, if the payload has them.
  DRIFTLINE_RULE bool skip(int count) { return (place_ += count) <= int{page_.payload_end}; }

  DRIFTLINE_RULE bool row_block(int block) {
    if (!skip(place_ % 2 + 2)) return false;
    const int head = loaded_.two_bytes(place_ - 2);
    unsigned rows = head % (1 << raw::RowWalker::endpoint_shift);
    if (rows == 0) return true;
    if (head >> raw::RowWalker::endpoint_shift != int{page_.endpoint} || rows >> task_.layout.rows != 0) return false;
    int position = place_;
    if (!skip(2 * (count_bits(rows) - 1))) return false;
    for (;; position += 2) {
      if (!row(lowest_bit(rows), page_.first_time + block)) return false;
      rows &= rows - 1;
      if (rows == 0) return true;
      if (loaded_.two_bytes(position) != place_) return false;
    }
  }

  DRIFTLINE_RULE bool row(int number, std::int32_t time) {
    const int first_run = place_ + 1;
    if (!skip(1) || loaded_.bytes[first_run - 1] == 0 || !skip(2 * loaded_.bytes[first_run - 1])) return false;
    const int bits = raw::sample_bits(page_.format);
    int count = 0;
    int next_pad = 0;
    for (int run = first_run; run < place_; run += 2) {
      const int first_pad = loaded_.bytes[run];
      const int end = loaded_.bytes[run + 1];
      const int address = (task_.layout.first_row + number) * SampleGroup::row_addresses + first_pad;
      if (end <= count || first_pad < next_pad ||
          !add(SampleGroup::of(time, address, 8 * place_ + count * bits, end - count)))
        return false;
      next_pad = first_pad + end - count;
      count = end;
    }
    const std::int64_t row_start = (std::int64_t{time} * raw::max_endpoint_rows + number) * 256;
    cells = {cells.first < 0 ? row_start + loaded_.bytes[first_run] : cells.first, row_start + next_pad};
    return next_pad <= int{task_.layout.pads[number]} && skip(raw::packed_bytes(count, bits));
  }

  const LoadedPage& loaded_;
  const PageTask& task_;
  const raw::Page& page_;
  int place_;
};

}  // namespace driftline::tpc::on_gpu
