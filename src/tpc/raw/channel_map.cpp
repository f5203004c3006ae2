#include <algorithm>
#include <format>
#include <string_view>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/tpc/raw/channel_map.hpp"
#include "tpc/raw/alice_plane.hpp"

namespace driftline::tpc::raw {
namespace {

using Entry = ChannelMap::Entry;

[[noreturn]] void refuse(const Entry& entry, std::string_view cause) {
  throw InputError(std::format("region {}, link {}, channel {} (row {}, pad {}): {}", entry.region, entry.link,
                               entry.channel, entry.row, entry.pad, cause));
}

void require_in_detector(const Entry& entry) {
  const auto require_below = [&](int value, int count, std::string_view what) {
    if (value < 0 || value >= count) refuse(entry, std::format("the {} must be 0 to {}", what, count - 1));
  };
  const Geometry& plane = alice_plane();
  require_below(entry.region, regions, "region");
  require_below(entry.link, links_in(entry.region), "link");
  require_below(entry.channel, channels_per_link, "channel");
  require_below(entry.row, plane.rows(), "row");
  require_below(entry.pad, plane.pads(entry.row), "pad");
  const int region = plane.row(entry.row).region;
  if (region != entry.region) refuse(entry, std::format("this row is in region {}", region));
}

}  // namespace

ChannelMap::ChannelMap(std::span<const Entry> entries) : rows_(channels), pads_(channels) {
  std::vector<bool> channel_taken(channels);
  std::vector<bool> pad_taken(channels);
  for (const Entry& entry : entries) {
    require_in_detector(entry);
    const int place = index(entry.region, entry.link, entry.channel);
    const int pad = alice_plane().first_pad(entry.row) + entry.pad;
    if (channel_taken[place]) refuse(entry, "this channel is listed twice");
    if (pad_taken[pad]) refuse(entry, "another channel reads this pad");
    channel_taken[place] = true;
    pad_taken[pad] = true;
    rows_[place] = static_cast<std::uint8_t>(entry.row);
    pads_[place] = static_cast<std::uint8_t>(entry.pad);
  }
  if (entries.size() == channels) return;
  const Entry missing = this->entries()[std::ranges::find(channel_taken, false) - channel_taken.begin()];
  throw InputError(std::format("the map has {} of the {} channels; the first missing is region {}, link {}, channel {}",
                               entries.size(), channels, missing.region, missing.link, missing.channel));
}

ChannelMap ChannelMap::stand_in() {
  const Geometry& plane = alice_plane();
  std::vector<Entry> entries;
  for (int row = 0; row < plane.rows(); ++row) {
    for (int pad = 0; pad < plane.pads(row); ++pad) entries.push_back({plane.row(row).region, 0, 0, row, pad});
  }
  std::ranges::stable_sort(entries, {}, [&](const Entry& entry) {
    return std::pair(entry.region, (entry.pad + 0.5) / plane.pads(entry.row));
  });
  for (int link = 0; link < links_before.back(); ++link) {
    const auto strip = std::span(entries).subspan(std::size_t{channels_per_link} * link, channels_per_link);
    std::ranges::stable_sort(strip, {}, &Entry::row);
    for (int place = 0; place < channels_per_link; ++place) {
      strip[place].link = link - links_before[strip[place].region];
      strip[place].channel = link_channel(place / 16, place % 16);
    }
  }
  return ChannelMap(entries);
}

std::vector<Entry> ChannelMap::entries() const {
  std::vector<Entry> list;
  for (int region = 0; region < regions; ++region) {
    for (int link = 0; link < links_in(region); ++link) {
      for (int channel = 0; channel < channels_per_link; ++channel) {
        const int place = index(region, link, channel);
        list.push_back({region, link, channel, rows_[place], pads_[place]});
      }
    }
  }
  return list;
}

void require_channel_map(Format format, const ChannelMap* map) {
  if (map != nullptr || !is_link_based(format)) return;
  throw InputError(std::format(
      "{} pages need a channel map (--channel-map): a folder with O2's TABLE-IROC.txt and TABLE-OROC1.txt to "
      "TABLE-OROC3.txt, published in Detectors/TPC/base/files of https://github.com/AliceO2Group/AliceO2, or a CSV "
      "file with the columns region, link, channel, row and pad",
      name_of(format)));
}

}  // namespace driftline::tpc::raw
