#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "driftline/tpc/raw/layout.hpp"

namespace driftline::tpc::raw {

/// Which pad each front-end channel reads, the same in every sector. Every pad has exactly one channel.
class ChannelMap {
 public:
  struct Entry {
    int region;
    int link;  ///< Counted within the region.
    int channel;
    int row;
    int pad;
  };

  static constexpr int channels = links_before.back() * channels_per_link;

  /// Takes any order. Throws InputError unless the entries pair every channel with a pad of its own region.
  explicit ChannelMap(std::span<const Entry> entries);

  /// For tests and benchmarks. As in the detector, a link reads a strip of pads across its region's rows, but the
  /// wiring is invented: ALICE's data decodes to the wrong pads with it.
  static ChannelMap stand_in();

  /// A channel's place in rows() and pads().
  static constexpr int index(int region, int link, int channel = 0) {
    return (links_before[region] + link) * channels_per_link + channel;
  }
  [[nodiscard]] std::span<const std::uint8_t> rows() const { return rows_; }
  [[nodiscard]] std::span<const std::uint8_t> pads() const { return pads_; }

  /// By region, link and channel.
  [[nodiscard]] std::vector<Entry> entries() const;

  friend bool operator==(const ChannelMap&, const ChannelMap&) = default;

 private:
  std::vector<std::uint8_t> rows_;
  std::vector<std::uint8_t> pads_;
};

/// The channel that carries input 0..15 of stream 0..4 of a link. The streams take turns, two inputs at a time.
constexpr int link_channel(int stream, int input) { return 10 * (input / 2) + 2 * stream + input % 2; }

/// Throws an InputError that says where to get a map, if `format` needs one and `map` is null.
void require_channel_map(Format format, const ChannelMap* map);

}  // namespace driftline::tpc::raw
