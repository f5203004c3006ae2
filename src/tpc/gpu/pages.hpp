#pragma once

#include "driftline/tpc/page_view.hpp"
#include "driftline/tpc/raw/dense_walker.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {

/// What crosses the bus in one go.
struct alignas(16) PageWord {
  std::uint8_t bytes[16];
};

/// A page that has blocks. Its bytes end with its payload, or else with the `tail` of a block that spills over.
struct PageTask {
  raw::Page page;
  raw::EndpointLayout layout;
  int region;
  int first_channel;  ///< Of its region, in the channel map.
  int tail;
  int first_word;
  int first_digit;
  int first_group;

  [[nodiscard]] constexpr int words() const { return (page.payload_end + tail + 15) / 16; }
  /// Every group has a sample, and takes more than two bytes.
  [[nodiscard]] constexpr int most_groups() const { return page.samples < 8 * words() ? page.samples : 8 * words(); }
};

struct Pages {
  Span<const PageTask> tasks;  ///< By endpoint, in their order.
  Span<const PageWord> words;
  Span<const std::uint8_t> channel_rows;
  Span<const std::uint8_t> channel_pads;
  int digits;
  int groups;
};

/// Those of a sector that may have a block in `times`.
Pages upload_pages(gpu::Queue& queue, const PageView& view, int sector, const TimeRange& times);

/// Notes a fault exactly where the walkers would throw.
DigitColumns decode(gpu::Queue& queue, const Piece& piece, const Pages& pages);

}  // namespace driftline::tpc::on_gpu
