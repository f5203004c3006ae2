#include <algorithm>
#include <limits>
#include <utility>

#include "driftline/tpc/raw/decoder.hpp"
#include "driftline/tpc/raw/walk.hpp"
#include "tpc/cpu/sector_input.hpp"

namespace driftline::tpc::cpu {
namespace {

using ChannelCells = std::shared_ptr<const std::vector<std::uint16_t>>;

class PageInput final : public SectorInput {
 public:
  PageInput(const PageView& view, int sector, int latest, ChannelCells cells)
      : view_(view), streams_(view.index->streams_of(sector)), cells_(std::move(cells)) {
    source = {static_cast<std::uint8_t>(sector), {}, cells_->data()};
    latest_time = latest;
    for (const raw::PageIndex::Stream& pages : streams_) {
      for (const raw::Page& page : pages) size += page.samples;
    }
  }

  [[nodiscard]] std::optional<Leg> first_leg(const TimeRange& times, int longest, int share,
                                             std::size_t most_digits) const override {
    // Beyond the latest digit, finding it has already checked the pages.
    const TimeRange left{first_covered_from(times.begin), std::min(times.end, latest_time + 1)};
    if (left.begin >= left.end) return std::nullopt;
    const std::size_t affordable =
        most_digits * (latest_time + 1 - first_covered_from(0)) / std::max<std::size_t>(size, 1);
    const auto fair = static_cast<int>(std::min<std::size_t>(affordable, (left.length() - 1) / share + 1));
    return Leg{{left.begin, left.begin + std::min({std::max(fair, shortest_leg), longest, left.length()})}};
  }

  [[nodiscard]] std::size_t count_late(const Call& call, const TimeRange& frame) const override {
    const TimeRange counted = call.own_part_of({frame.end, max_time_bin + 1});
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
  ChannelCells cells_;
};

}  // namespace

SectorInputs sectors_of(const PageView& pages, const LineLayout& layout) {
  const auto cells = std::make_shared<std::vector<std::uint16_t>>(cells_of_channels(pages.map, layout));
  SectorInputs sectors;
  for (int sector = 0; sector < raw::sectors; ++sector) {
    if (const int latest = raw::latest_time_in(*pages.index, sector, pages.bytes_of); latest >= 0)
      sectors.push_back(std::make_unique<PageInput>(pages, sector, latest, cells));
  }
  return sectors;
}

}  // namespace driftline::tpc::cpu
