#include <format>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/raw/blocks.hpp"
#include "driftline/tpc/raw/page.hpp"
#include "driftline/tpc/raw/settings.hpp"
#include "tpc/raw/fields.hpp"

namespace driftline::tpc::raw {
namespace {

const std::uint8_t* find_header(const Page& page, Bytes bytes) {
  const bool row_based = page.link_id == link_id_of(Format::row_12bit);
  if (page.used < rdh_bytes + header_bytes(row_based ? Format::row_12bit : Format::link_dense)) {
    refuse(page, std::format("its {} bytes leave no room for a page header", page.used));
  }
  return &whole_page(page, bytes)[page.link_id == link_id_of(Format::link_dense) ? page.used - word_bytes : rdh_bytes];
}

Format format_in(const Page& page, const std::uint8_t* fields) {
  const auto format = static_cast<Format>(header::version.in(fields));
  const int version = static_cast<int>(format);
  if (format < Format::row_10bit || format > Format::link_dense) {
    refuse(page, std::format("the format's version is {}, and only 1 to 4 can be decoded", version));
  }
  if (link_id_of(format) != page.link_id) {
    refuse(page, std::format("version {} goes with link id {}, not {}", version, link_id_of(format), page.link_id));
  }
  if (is_link_based(format) && header::marker.in(fields) != header::marker_value) {
    refuse(page, std::format("the page header ends in {:#04x} instead of 0xfd", header::marker.in(fields)));
  }
  return format;
}

void set_payload(Page& page, int begin, int end) {
  if (begin < rdh_bytes || begin > end) {
    refuse(page, std::format("the first block must start at byte {} to {}, not {}", rdh_bytes, end, begin));
  }
  page.payload_begin = static_cast<std::uint16_t>(begin);
  page.payload_end = static_cast<std::uint16_t>(end);
}

void read_dense_fields(Page& page, const std::uint8_t* fields) {
  const int flags = header::flags.in(fields);
  const bool has_trigger_word = (flags & header::trigger_flag) != 0;
  set_payload(page, header::start.in(fields), page.used - (has_trigger_word ? 2 : 1) * word_bytes);
  if (has_trigger_word) page.trigger_word = load<TriggerWord>(fields - word_bytes);
  if ((flags & header::long_span_flag) != 0) page.time_bins += header::max_span + 1;
  page.spills = (flags & header::spill_flag) != 0;
  if (page.spills && page.used != page_bytes) refuse(page, "a block spills over although the page is not full");
  if (page.spills && page.blocks == 0) refuse(page, "a block spills over although the page has none");
}

}  // namespace

std::string PageFault::text() const {
  return std::format("{}page at byte {} (CRU {}): {}", file.empty() ? "" : file + ": ", offset,
                     cru ? std::to_string(*cru) : "unknown", cause);
}

void refuse(const Page& page, std::string_view cause) { throw PageError({page.offset, page.cru, std::string(cause)}); }

void refuse_block(const Page& page, int block, std::string_view cause) {
  refuse(page, std::format("block {} of {} {}", block + 1, page.blocks, cause));
}

void require_stated_samples(const Page& page, int found) {
  const int stated = page.samples;
  if (page.cut_block_lost ? found <= stated : found == stated) return;
  refuse(page, std::format("the header counts {} samples, but the blocks hold {}", stated, found));
}

void read_page_header(Page& page, Bytes bytes) {
  if (page.empty()) return;
  const std::uint8_t* fields = find_header(page, bytes);
  page.format = format_in(page, fields);
  if (header::cru.in(fields) != page.cru) {
    refuse(page, std::format("the page header names CRU {}, unlike the RDH", header::cru.in(fields)));
  }
  page.first_crossing = header::first_crossing.in(fields);
  page.samples = header::samples.in(fields);
  if (!is_link_based(page.format)) {
    page.time_bins = page.blocks = header::span.in(fields);
    set_payload(page, rdh_bytes + header_bytes(page.format), page.used);
    return;
  }
  page.time_bins = header::span.in(fields) + 1;
  page.blocks = header::blocks.in(fields);
  if (page.format == Format::link_dense) {
    read_dense_fields(page, fields);
  } else {
    set_payload(page, rdh_bytes + word_bytes * (1 + header::start.in(fields)), page.used);
  }
}

void place_in_frame(Page& page, std::uint32_t first_orbit, bool triggered) {
  if (page.blocks == 0) return;
  const auto orbits = static_cast<std::int32_t>(page.orbit - first_orbit);  // The orbit counter wraps around.
  if (orbits < 0) {
    refuse(page, std::format("orbit {} is before the frame's first, {}; the setting first_orbit (tfStartOrbit) sets it",
                             page.orbit, first_orbit));
  }
  page.orbit_start = std::int64_t{orbits} * crossings_per_orbit;
  const std::int64_t last_time = (page.orbit_start + page.first_crossing) / crossings_per_time_bin + page.time_bins - 1;
  const int limit = triggered ? last_triggered_time_bin : max_time_bin;
  if (last_time > limit) {
    refuse(page, std::format("it reaches time bin {} counted from orbit {}, and a {} ends by {}", last_time,
                             first_orbit, triggered ? "triggered event" : "frame", limit));
  }
  page.first_time = page.time_at(page.first_crossing);
  page.last_time = static_cast<std::int32_t>(last_time);
}

}  // namespace driftline::tpc::raw
