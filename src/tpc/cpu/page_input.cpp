#include <algorithm>
#include <limits>
#include <utility>

#include "driftline/tpc/raw/decoder.hpp"
#include "driftline/tpc/raw/walk.hpp"
#include "tpc/cpu/workspace.hpp"

namespace driftline::tpc::cpu {
namespace {

class PageInput final : public SectorInput {
 public:
  PageInput(const PageView& view, int sector, int latest, std::shared_ptr<const RegionLayout> layout)
      : view_(view), streams_(view.index->streams_of(sector)), layout_(std::move(layout)) {
    number = static_cast<std::uint8_t>(sector);
    latest_time = latest;
    for (const raw::PageIndex::Stream& pages : streams_) {
      for (const raw::Page& page : pages) size += page.samples;
    }
  }

  [[nodiscard]] Plan plan(const SectorCall& call, const TimeRange& times, Limit limit_after) const override {
    // Beyond the latest digit, finding it has already checked the pages.
    TimeRange left{first_covered_from(times.begin), std::min(times.end, latest_time + 1)};
    if (left.begin >= left.end) return [](Tile&) { return false; };
    const std::size_t digits = size * left.length() / (latest_time + 1 - first_covered_from(0));
    const int length = tile_length(left.length(), digits, call.whole.setup, call.threads);
    return [this, left, length, limit_after = std::move(limit_after)](Tile& tile) mutable {
      if (left.begin >= left.end) return false;
      tile.times = {left.begin, std::min({left.begin + length, limit_after(left.begin), left.end})};
      left.begin = first_covered_from(tile.times.end);
      return true;
    };
  }

  RouteCounts route(const SectorCall& call, const Tile& tile, const TimeRange& lines, Scratch& scratch) const override {
    RouteCounts counts;
    scratch.samples.resize(layout_->image_cells);
    try {
      for (int region = 0; region < raw::regions; ++region) {
        call.workspace.kernels.route_pages(
            {call.whole.setup, view_, *layout_, streams_.subspan(std::size_t{2} * region, 2), number, region,
             tile.times, lines.shared_with(call.fragments.frame()), lines.begin, scratch.samples.data()},
            scratch.buckets, counts);
      }
    } catch (...) {
      scratch.samples.clear();
      throw;
    }
    return counts;
  }

  [[nodiscard]] std::size_t count_late(const SectorCall& call) const override {
    const TimeRange counted = call.whole.own_part_of({call.fragments.frame().end, max_time_bin + 1});
    std::size_t count = 0;
    for (const raw::PageIndex::Stream& pages : streams_) {
      raw::walk_times(pages, counted.begin, counted.end, view_.bytes_of,
                      [&](const auto& block) { count += counted.contains(block.time) ? block.count : 0; });
    }
    return count;
  }

 private:
  [[nodiscard]] int first_covered_from(int time) const {
    int first = std::numeric_limits<int>::max();
    for (const raw::PageIndex::Stream& pages : streams_) {
      const std::size_t index = raw::first_page_reaching(pages, time);
      if (index < pages.size()) first = std::min(first, std::max(time, pages[index].first_time));
    }
    return first;
  }

  const PageView& view_;
  std::span<const raw::PageIndex::Stream> streams_;
  std::shared_ptr<const RegionLayout> layout_;
};

}  // namespace

SectorInputs sectors_of(const PageView& pages) {
  const auto layout = std::make_shared<RegionLayout>(pages.map);
  SectorInputs sectors;
  for (int sector = 0; sector < raw::sectors; ++sector) {
    if (const int latest = raw::latest_time_in(*pages.index, sector, pages.bytes_of); latest >= 0)
      sectors.push_back(std::make_unique<PageInput>(pages, sector, latest, layout));
  }
  return sectors;
}

}  // namespace driftline::tpc::cpu
