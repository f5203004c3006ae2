#include "checks.hpp"
#include "driftline/tpc/raw_channel_map.hpp"
#include "driftline/tpc/raw_decoder.hpp"
#include "driftline/tpc/raw_encoder.hpp"
#include "driftline/tpc/raw_index.hpp"
#include "driftline/tpc/raw_layout.hpp"
#include "driftline/tpc/raw_page.hpp"
#include "driftline/tpc/raw_settings.hpp"

namespace released {
namespace {

namespace raw = tpc::raw;
using raw::Format;

AGGREGATE(raw::ChannelMap::Entry, FIELD(region, int), FIELD(link, int), FIELD(channel, int), FIELD(row, int),
          FIELD(pad, int));
static_assert(count_from(1, Format::row_10bit, Format::row_12bit, Format::link_improved, Format::link_dense));
static_assert(raw::is_link_based(Format::link_dense) && raw::sample_bits(Format::row_10bit) == 10 &&
              raw::steps_per_count(Format::row_12bit) == 4);
static_assert(raw::page_bytes == 8192 && raw::rdh_bytes == 64 && raw::sectors == 36 && raw::regions == 10 &&
              raw::endpoints_per_sector == 20 && raw::channels_per_link == 80 && raw::max_endpoint_links == 10 &&
              raw::max_endpoint_rows == 9 && raw::links_before[10] == 182 && raw::links_in(0) == 15);
static_assert(raw::crossings_per_orbit == 3564 && raw::crossings_per_time_bin == 8 && raw::orbit_of(446) == 1 &&
              raw::first_time_bin_of(1) == 446 && raw::last_triggered_time_bin == 600);
static_assert(raw::Trigger::physics == 1 && raw::Trigger::pre_pulse == 2 && raw::Trigger::laser == 4);
static_assert(raw::ChannelMap::channels == 14'560 && raw::ChannelMap::index(1, 0) == 1200 &&
              raw::ChannelMap::index(0, 1, 2) == 82 && raw::link_channel(1, 3) == 13 &&
              raw::PageIndexer::window == 8256);
static_assert(std::same_as<raw::Bytes, std::span<const std::uint8_t>> &&
              std::same_as<raw::TriggerWord, std::array<std::uint16_t, 8>> &&
              std::same_as<raw::PageIndex::Stream, std::vector<raw::Page>> &&
              std::same_as<raw::PageLoader, std::function<raw::Bytes(const raw::Page&)>>);
static_assert(std::totally_ordered<raw::Trigger> && comparable<raw::PageFault, raw::ChannelMap> &&
              std::derived_from<raw::PageError, InputError>);

[[gnu::used]] void use(raw::Bytes file, const raw::PageFault& fault, std::string_view text, int number) {
  gives<std::string_view>(raw::name_of(raw::format_named(text)));
  gives<std::uint32_t>(raw::endpoint_layout(number, number).link_set());
  raw::Page page = raw::read_rdh(file, std::uint64_t{0});
  raw::read_page_header(page, file);
  raw::place_in_frame(page, page.orbit, true);
  gives<std::size_t>(raw::distance_to_next_rdh(file));
  gives<bool>(page.empty());
  gives<int>(page.sector());
  gives<int>(page.region());
  gives<std::int32_t>(page.time_at(number));
  gives<bool>(page.covers(number));
  gives<bool>(page.is_followed_by(page));
  gives<std::string>(raw::PageError(fault).fault.text());
  raw::refuse(page, text);
}

[[gnu::used]] void use(raw::Bytes file, raw::Settings& settings, std::span<const raw::ChannelMap::Entry> entries,
                       tpc::Digits& digits, int sector) {
  gives<std::vector<Setting>>(raw::describe(settings));
  raw::check(settings);
  const raw::ChannelMap map(entries);
  gives<std::vector<raw::ChannelMap::Entry>>(raw::ChannelMap::stand_in().entries());
  gives<std::span<const std::uint8_t>>(map.rows());
  gives<std::span<const std::uint8_t>>(map.pads());
  raw::require_channel_map(Format::link_dense, &map);

  const raw::PageLoader loader = raw::pages_in(file);
  raw::PageIndexer indexer(settings);
  indexer.add(file);
  gives<std::uint64_t>(indexer.offset());
  const raw::PageIndex index = std::move(indexer).finish(loader);
  gives<std::span<const raw::PageIndex::Stream>>(index.streams_of(sector));
  gives<std::vector<std::string>>(index.report.warnings());
  gives<raw::PageIndex>(raw::index_pages(file));
  gives<raw::PageIndex>(raw::index_pages(file, settings));

  gives<raw::Decoded>(raw::decode(file));
  gives<raw::Decoded>(raw::decode(file, &map, settings));
  raw::decode_sector(index, sector, loader, &map, digits);
  gives<std::int32_t>(raw::latest_time_in(index, sector, loader));
  raw::Encoder encoder(raw::Encoding{}, &map);
  gives<std::vector<std::uint8_t>>(encoder.encode(digits.view()));
  gives<std::vector<std::uint8_t>>(encoder.encode(digits.view(), std::span(index.triggers)));
  gives<std::size_t>(raw::Encoder(raw::Encoding{}).saturated_digits());
}

}  // namespace
}  // namespace released
