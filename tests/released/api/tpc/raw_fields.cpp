#include "checks.hpp"
#include "driftline/tpc/raw_blocks.hpp"
#include "driftline/tpc/raw_decoder.hpp"
#include "driftline/tpc/raw_dense_link.hpp"
#include "driftline/tpc/raw_encoder.hpp"
#include "driftline/tpc/raw_index.hpp"
#include "driftline/tpc/raw_layout.hpp"
#include "driftline/tpc/raw_page.hpp"
#include "driftline/tpc/raw_settings.hpp"

namespace released {

AGGREGATE(tpc::raw::LinkChannels, FIELD(low, std::uint64_t), FIELD(high, std::uint16_t), FIELD(link, std::uint8_t),
          FIELD(samples, std::uint8_t));
AGGREGATE(tpc::raw::LinkBlock, FIELD(time, std::int32_t), FIELD(links, std::span<const tpc::raw::LinkChannels>),
          FIELD(samples, const std::uint8_t*), FIELD(count, int));
AGGREGATE(tpc::raw::Run, FIELD(first_pad, std::uint8_t), FIELD(end, std::uint8_t));
AGGREGATE(tpc::raw::RowBlock, FIELD(time, std::int32_t), FIELD(row, int), FIELD(runs, std::span<const tpc::raw::Run>),
          FIELD(samples, const std::uint8_t*), FIELD(count, int), FIELD(bits, int));
AGGREGATE(tpc::raw::Decoded, FIELD(digits, tpc::Digits), FIELD(format, std::optional<tpc::raw::Format>),
          FIELD(triggers, std::vector<tpc::raw::Trigger>), FIELD(report, tpc::raw::Report));
AGGREGATE(tpc::raw::dense::Spread, FIELD(arrivals, std::array<std::uint64_t, 3>), FIELD(places, std::uint64_t));
AGGREGATE(tpc::raw::Encoding, FIELD(format, tpc::raw::Format), FIELD(first_orbit, std::uint32_t), FIELD(compact, bool));
AGGREGATE(tpc::raw::Report, FIELD(pages, std::size_t), FIELD(empty_pages, std::size_t),
          FIELD(missing_pages, std::size_t), FIELD(bad_pages, std::vector<tpc::raw::PageFault>),
          FIELD(lost_blocks, std::vector<tpc::raw::PageFault>));
AGGREGATE(tpc::raw::PageIndex, FIELD(format, std::optional<tpc::raw::Format>),
          FIELD(streams, std::vector<tpc::raw::PageIndex::Stream>), FIELD(triggers, std::vector<tpc::raw::Trigger>),
          FIELD(report, tpc::raw::Report));
AGGREGATE(tpc::raw::EndpointLayout, FIELD(first_row, int), FIELD(rows, int), FIELD(first_link, int), FIELD(links, int),
          FIELD(pads, std::array<std::uint8_t, tpc::raw::max_endpoint_rows>));
AGGREGATE(tpc::raw::Trigger, FIELD(orbit, std::uint32_t), FIELD(bunch_crossing, std::uint16_t),
          FIELD(type, std::uint8_t));
AGGREGATE(tpc::raw::Page, FIELD(offset, std::uint64_t), FIELD(orbit, std::uint32_t), FIELD(cru, std::uint16_t),
          FIELD(counter, std::uint16_t), FIELD(used, std::uint16_t), FIELD(stride, std::uint16_t),
          FIELD(endpoint, std::uint8_t), FIELD(link_id, std::uint8_t), FIELD(format, tpc::raw::Format),
          FIELD(spills, bool), FIELD(first_crossing, std::uint16_t), FIELD(time_bins, std::uint16_t),
          FIELD(blocks, std::uint16_t), FIELD(samples, std::uint16_t), FIELD(payload_begin, std::uint16_t),
          FIELD(payload_end, std::uint16_t), FIELD(trigger_word, std::optional<tpc::raw::TriggerWord>),
          FIELD(orbit_start, std::int64_t), FIELD(first_time, std::int32_t), FIELD(last_time, std::int32_t),
          FIELD(cut_block_lost, bool));
AGGREGATE(tpc::raw::PageFault, FIELD(offset, std::uint64_t), FIELD(cru, std::optional<int>), FIELD(cause, std::string));
AGGREGATE(tpc::raw::Settings, FIELD(first_orbit, std::int64_t), FIELD(triggered, bool), FIELD(skip_bad_pages, bool));

}  // namespace released
