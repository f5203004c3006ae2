#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/tpc/raw/layout.hpp"

namespace driftline::tpc::raw {

struct Trigger {
  static constexpr std::uint8_t physics = 1;
  static constexpr std::uint8_t pre_pulse = 2;
  static constexpr std::uint8_t laser = 4;

  std::uint32_t orbit;
  std::uint16_t bunch_crossing;
  std::uint8_t type;

  friend auto operator<=>(const Trigger&, const Trigger&) = default;
};

/// Up to eight triggers of one orbit, as a dense page stores them.
using TriggerWord = std::array<std::uint16_t, 8>;

/// What a page's headers say. Positions count bytes from the start of the page.
struct Page {
  // From read_rdh.
  std::uint64_t offset = 0;  ///< In the file.
  std::uint32_t orbit = 0;
  std::uint16_t cru = 0;
  std::uint16_t counter = 0;
  std::uint16_t used = 0;
  std::uint16_t stride = 0;  ///< The distance to the next page of the file.
  std::uint8_t endpoint = 0;
  std::uint8_t link_id = 0;

  // From read_page_header.
  Format format = Format::row_10bit;
  bool spills = false;  ///< The last block goes on in the endpoint's next page, up to that page's payload_begin.
  std::uint16_t first_crossing = 0;
  std::uint16_t time_bins = 0;
  std::uint16_t blocks = 0;   ///< That start in this page. A row-based page has one per time bin.
  std::uint16_t samples = 0;  ///< In those blocks.
  std::uint16_t payload_begin = 0;
  std::uint16_t payload_end = 0;
  std::optional<TriggerWord> trigger_word;

  // From place_in_frame.
  std::int64_t orbit_start = 0;  ///< In bunch crossings from the start of the frame.
  std::int32_t first_time = 0;
  std::int32_t last_time = -1;

  /// Set by whoever has reported the loss, so that a walker leaves out the cut block instead of refusing the page.
  bool cut_block_lost = false;

  [[nodiscard]] bool empty() const { return used == rdh_bytes; }
  [[nodiscard]] int sector() const { return cru / regions; }
  [[nodiscard]] int region() const { return cru % regions; }
  [[nodiscard]] constexpr std::int32_t time_at(int crossing) const {
    return static_cast<std::int32_t>((orbit_start + crossing) / crossings_per_time_bin);
  }
  [[nodiscard]] constexpr bool covers(std::int32_t time) const { return time >= first_time && time <= last_time; }
  [[nodiscard]] bool is_followed_by(const Page& next) const {
    return next.orbit == orbit && next.counter == static_cast<std::uint16_t>(counter + 1);
  }
};

struct PageFault {
  std::uint64_t offset;
  std::optional<int> cru;  ///< As the page states it, if it is long enough to.
  std::string cause;
  std::string file;  ///< Its name, if it is one of several.

  /// "page at byte 8192 (CRU 30): cause".
  [[nodiscard]] std::string text() const;

  friend bool operator==(const PageFault&, const PageFault&) = default;
};

class PageError : public InputError {
 public:
  explicit PageError(PageFault page_fault) : InputError(page_fault.text()), fault(std::move(page_fault)) {}

  PageFault fault;
};

[[noreturn]] void refuse(const Page& page, std::string_view cause);

// These throw PageError. `bytes` start at the page and may go on past it.

/// Also requires that the whole page is there.
Page read_rdh(Bytes bytes, std::uint64_t offset);
/// Leaves an empty page as it is.
void read_page_header(Page& page, Bytes bytes);
/// Leaves a page without blocks as it is: its header's time means nothing.
void place_in_frame(Page& page, std::uint32_t first_orbit, bool triggered);

/// Where to go on after read_rdh has refused `bytes`: at the next thing that looks like an RDH, or a full page on.
std::size_t distance_to_next_rdh(Bytes bytes);

}  // namespace driftline::tpc::raw
