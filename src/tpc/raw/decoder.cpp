#include <algorithm>
#include <bit>

#include "driftline/tpc/raw/decoder.hpp"
#include "driftline/tpc/raw/walk.hpp"

namespace driftline::tpc::raw {
namespace {

/// Its bytes, read as one number, sort by time, row and pad.
struct Sample {
  std::uint16_t value;
  std::uint8_t pad;
  std::uint8_t row;
  std::int32_t time;
};

struct Collector {
  std::vector<Sample>* samples;
  const ChannelMap* map;
  int region;

  void add(std::int32_t time, int row, int pad, int value) const {
    samples->push_back(
        {static_cast<std::uint16_t>(value), static_cast<std::uint8_t>(pad), static_cast<std::uint8_t>(row), time});
  }

  void operator()(const RowBlock& block) const {
    int sample = 0;
    for (const Run run : block.runs) {
      const int end = run.end;
      for (int pad = run.first_pad; sample < end; ++pad, ++sample) {
        add(block.time, block.row, pad, packed_sample(block.samples, sample, block.bits));
      }
    }
  }

  void operator()(const LinkBlock& block) const {
    int sample = 0;
    const auto add_channels = [&](std::uint64_t mask, int first_channel) {
      for (; mask != 0; mask &= mask - 1, ++sample) {
        const int channel = first_channel + std::countr_zero(mask);
        add(block.time, map->rows()[channel], map->pads()[channel],
            packed_sample(block.samples, sample, LinkBlock::bits));
      }
    };
    for (const LinkChannels& link : block.links) {
      add_channels(link.low, ChannelMap::index(region, link.link, 0));
      add_channels(link.high, ChannelMap::index(region, link.link, 64));
    }
  }
};

}  // namespace

void decode_sector(const PageIndex& index, int sector, const PageLoader& bytes_of, const ChannelMap* map,
                   Digits& digits) {
  if (!index.format) return;
  require_channel_map(*index.format, map);
  std::vector<Sample> samples;
  for (const PageIndex::Stream& pages : index.streams_of(sector)) {
    if (!pages.empty()) walk_pages(pages, bytes_of, Collector{&samples, map, pages.front().region()});
  }
  std::ranges::sort(samples, {}, [](Sample sample) { return std::bit_cast<std::uint64_t>(sample); });
  const auto steps = static_cast<float>(steps_per_count(*index.format));
  for (const Sample sample : samples) {
    digits.add({static_cast<std::uint8_t>(sector), sample.row, sample.pad, sample.time},
               static_cast<float>(sample.value) / steps);
  }
}

std::int32_t latest_time_in(const PageIndex& index, int sector, const PageLoader& bytes_of) {
  std::int32_t latest = -1;
  const auto note = [&](const auto& block) { latest = std::max(latest, block.count > 0 ? block.time : -1); };
  for (const PageIndex::Stream& pages : index.streams_of(sector)) {
    for (std::size_t page = pages.size(); page-- > 0;) {
      if (pages[page].blocks > 0 && pages[page].last_time > latest)
        with_walker(pages[page], [&](auto walker) { walker.walk(pages, page, bytes_of, note); });
    }
  }
  return latest;
}

Decoded decode(Bytes file, const ChannelMap* map, const Settings& settings) {
  PageIndex index = index_pages(file, settings);
  Digits digits;
  for (int sector = 0; sector < sectors; ++sector) decode_sector(index, sector, pages_in(file), map, digits);
  return {std::move(digits), index.format, std::move(index.triggers), std::move(index.report)};
}

}  // namespace driftline::tpc::raw
