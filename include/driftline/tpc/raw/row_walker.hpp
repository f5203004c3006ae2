#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "driftline/tpc/raw/blocks.hpp"

namespace driftline::tpc::raw {

/// Walks row-based pages, as raw_walk.hpp describes. A block is one time bin, and the visitor gets each of its rows.
class RowWalker {
 public:
  /// A block starts with 16 bits: one for each row that is present, and the endpoint in the highest.
  static constexpr int endpoint_shift = 15;

  explicit RowWalker(const EndpointLayout& layout) : layout_(layout) {}

  template <class Load, class Visit>
  [[gnu::always_inline]] void walk(std::span<const Page> pages, std::size_t index, Load&& bytes_of, Visit&& visit) {
    const Page& page = pages[index];
    Cursor cursor{page, whole_page(page, bytes_of(page)), 0, page.payload_begin};
    int samples = 0;
    for (; std::cmp_less(cursor.block, page.blocks); ++cursor.block) {
      cursor.place += cursor.place % 2;
      const unsigned head = load<std::uint16_t>(cursor.take(2));
      unsigned rows = head % (1 << endpoint_shift);
      if (rows == 0) continue;
      if (head >> endpoint_shift != page.endpoint) cursor.refuse("names the other endpoint");
      if (rows >> layout_.rows != 0) cursor.refuse("names a row that this endpoint does not have");
      // Every row but the first has its position listed.
      for (const std::uint8_t* position = cursor.take(2 * (std::popcount(rows) - 1));; position += 2) {
        const RowBlock row = read_row(cursor, std::countr_zero(rows));
        samples += row.count;
        visit(row);
        rows &= rows - 1;
        if (rows == 0) break;
        if (std::cmp_not_equal(load<std::uint16_t>(position), cursor.place))
          cursor.refuse("lists a row where none starts");
      }
    }
    require_stated_samples(page, samples);
  }

 private:
  static constexpr int byte_values = 256;  ///< Bounds the runs, pads and samples of a row.

  struct Cursor {
    const Page& page;  // NOLINT(*-ref-data-members)
    Bytes bytes;
    int block;
    int place;

    [[noreturn]] void refuse(std::string_view cause) const { refuse_block(page, block, cause); }

    [[gnu::always_inline]] const std::uint8_t* take(int count) {
      if (place + count > page.payload_end) refuse("runs past the end of the payload");
      place += count;
      return bytes.data() + place - count;
    }
  };

  [[gnu::always_inline]] RowBlock read_row(Cursor& cursor, int row) {
    const std::int32_t time = cursor.page.first_time + cursor.block;
    const int run_count = *cursor.take(1);
    if (run_count == 0) cursor.refuse("has a row without pads");
    const std::span runs(reinterpret_cast<const Run*>(cursor.take(2 * run_count)), run_count);

    int count = 0;
    int next_pad = 0;
    for (const Run run : runs) {
      const int first_pad = run.first_pad;
      const int end = run.end;
      if (end <= count || first_pad < next_pad) cursor.refuse("has runs of pads that are empty or overlap");
      next_pad = first_pad + end - count;
      count = end;
    }
    if (std::cmp_greater(next_pad, layout_.pads[row])) cursor.refuse("has pads past the end of their row");
    const std::int64_t row_start = (std::int64_t{time} * max_endpoint_rows + row) * byte_values;
    if (row_start + runs.front().first_pad < next_cell_) cursor.refuse("repeats cells that an earlier page has passed");
    next_cell_ = row_start + next_pad;

    const int bits = sample_bits(cursor.page.format);
    const int length = packed_bytes(count, bits);
    const std::uint8_t* samples = cursor.take(length);
    if (cursor.place + sample_slack > std::ssize(cursor.bytes)) {
      std::copy_n(samples, length, last_samples_.data());
      samples = last_samples_.data();
    }
    return {time, layout_.first_row + row, runs, samples, count, bits};
  }

  EndpointLayout layout_;
  std::int64_t next_cell_ = 0;  ///< Cells come by time, row and pad, also where a row goes on in the next page.
  std::array<std::uint8_t, packed_bytes(byte_values, 12) + sample_slack> last_samples_{};
};

}  // namespace driftline::tpc::raw
