#pragma once

// Where a dense block starts depends on every channel mask of the one before. So a warp takes a page's blocks in turn,
// with a link to a lane. The checks are those of DenseWalker, which names a fault that is found here.

#include "gpu/warp.hpp"
#include "tpc/gpu/sample_groups.hpp"

namespace driftline::tpc::on_gpu {

class DenseParser {
 public:
  DRIFTLINE_RULE explicit DenseParser(const LoadedPage& loaded)
      : loaded_(loaded),
        page_(loaded.task.page),
        first_link_(loaded.task.layout.first_link),
        own_links_(loaded.task.layout.link_set()),
        place_(page_.payload_begin) {}

  /// False for a faulty page.
  DRIFTLINE_RULE bool parse() {
    const int blocks = page_.blocks - (page_.spills && page_.cut_block_lost ? 1 : 0);
    const auto can_spill = [&] { return page_.payload_end - place_ < Walker::reach; };
    for (int first = 0; first < blocks; first += Warp::width()) {
      // The ledger is in global memory, and the warp waits for it only once it has a block in every lane.
      const int count = minimum(blocks - first, Warp::width());
      for (int keeper = 0; keeper < count; ++keeper) {
        const bool spills = page_.spills && first + keeper + 1 == int{page_.blocks};
        if (spills && !can_spill()) return false;
        if (!read_block(page_.payload_end + (spills ? loaded_.task.tail : 0), keeper)) return false;
      }
      const auto is_refused = [&](int lane) {
        return lane < count && !loaded_.may_send(sent_[lane].time, sent_[lane].links);
      };
      if (Warp::ballot(is_refused) != 0) return false;
    }
    return blocks == int{page_.blocks} || can_spill();
  }

  PageTotals totals{};

 private:
  using Warp = gpu::Warp;
  using Walker = raw::DenseWalker;

  struct Sent {
    std::int32_t time;
    std::uint32_t links;
  };

  /// Three sums over a block's links, in one word for one scan.
  struct Tally {
    static constexpr int groups_shift = 10;
    static constexpr int links_shift = 14;
    static_assert(raw::max_endpoint_links * raw::channels_per_link < 1 << groups_shift);
    static_assert(raw::max_endpoint_links < 1 << (links_shift - groups_shift));

    std::uint32_t bits;

    DRIFTLINE_RULE static Tally of(int samples, std::uint32_t link_bit) {
      return {static_cast<std::uint32_t>(samples | minimum(samples, 1) << groups_shift) | link_bit << links_shift};
    }
    [[nodiscard]] DRIFTLINE_RULE int samples() const { return static_cast<int>(bits % (1 << groups_shift)); }
    [[nodiscard]] DRIFTLINE_RULE int groups() const {
      return static_cast<int>(bits % (1 << links_shift) >> groups_shift);
    }
    /// Counted from the endpoint's first. It has fewer bits than the block has links if one is foreign or comes twice.
    [[nodiscard]] DRIFTLINE_RULE std::uint32_t links() const { return bits >> links_shift; }
  };

  struct Link {
    int number;
    ChannelMasks masks;
    int samples;
  };

  [[nodiscard]] DRIFTLINE_RULE ChannelMasks masks_of(int head) const {
    const unsigned first = loaded_.bytes[head];
    const unsigned listed = first >> raw::dense::high_groups_shift << 8 | loaded_.bytes[head + 1];
    const bool has_all = (first & raw::dense::all_groups_flag) != 0;
    return {static_cast<std::uint16_t>(head + (has_all ? 1 : 2)),
            static_cast<std::uint16_t>(has_all ? unsigned{ChannelMasks::all} : listed)};
  }

  /// The lane `keeper` remembers the block for the ledger.
  DRIFTLINE_RULE bool read_block(int end, int keeper) {
    if (end - place_ < 2) return false;
    const int head = loaded_.two_bytes(place_);
    const int count = head % (1 << Walker::crossing_shift);
    if (count > raw::max_endpoint_links) return false;
    const std::int32_t time = page_.time_at(head >> Walker::crossing_shift);

    Warp::Own<int> places;
    Warp::Own<Link> links;
    Warp::Own<std::uint32_t> tallies;
    Warp::in_each_lane([&](int lane) {
      int place = place_ + 2;
      const int hops = minimum(lane, count);
      DRIFTLINE_UNROLL
      for (int hop = 0; hop < raw::max_endpoint_links; ++hop) {
        if (hop == hops) break;
        place = masks_of(place).end();
      }
      places[lane] = place;
    });
    Warp::in_each_lane([&](int lane) {
      if (lane >= count) return;
      const int number = static_cast<int>(loaded_.bytes[places[lane]] & raw::dense::link_bits);
      const ChannelMasks masks = masks_of(places[lane]);
      links[lane] = {number, masks, masks.samples(loaded_.bytes)};
      tallies[lane] = Tally::of(links[lane].samples, (own_links_ & 1U << number) >> first_link_).bits;
    });
    const Tally all{Warp::scan(tallies)};
    const int samples_place = Warp::broadcast(places, count);
    place_ = samples_place + raw::packed_bytes(all.samples(), raw::LinkBlock::bits);
    // A block that passes has room for its groups: see PageTask::most_groups().
    if (place_ > end || count_bits(all.links()) != count || totals.digits + all.samples() > int{page_.samples})
      return false;

    Warp::in_each_lane([&](int lane) {
      if (lane == keeper) sent_[lane] = {time, all.links() << first_link_};
      const Link& link = links[lane];
      if (link.samples == 0) return;
      const Tally before{tallies[lane]};
      loaded_.groups[totals.groups + before.groups()] = SampleGroup::of(
          time, loaded_.first_channel_of(link.number), 8 * samples_place + before.samples() * raw::LinkBlock::bits,
          link.samples, link.masks, totals.digits + before.samples());
    });
    totals.add(all.groups(), all.samples(), loaded_.piece.times.contains(time));
    return true;
  }

  const LoadedPage& loaded_;
  raw::Page page_;  ///< A copy, which stays in registers.
  int first_link_;
  std::uint32_t own_links_;
  int place_;
  Warp::Own<Sent> sent_;
};

}  // namespace driftline::tpc::on_gpu
