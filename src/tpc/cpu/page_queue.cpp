#include "tpc/cpu/page_queue.hpp"

#include <utility>

namespace driftline::tpc::cpu {

void PageQueue::start(std::span<const raw::Page> endpoint, const TimeRange& wanted) {
  pages = endpoint;
  wanted_ = wanted;
  next_page = raw::first_page_reaching(pages, wanted.begin);
  blocks_.clear();
  next_block_ = size_ = 0;
  if (next_page < pages.size())
    raw::with_walker(pages[next_page], [&](auto fresh) { walker.emplace<decltype(fresh)>(fresh); });
}

void PageQueue::drop_used_blocks() {
  blocks_.erase(blocks_.begin(), blocks_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_block_, 0)));
  const int first = blocks_.empty() ? size_ : std::ranges::min(blocks_, {}, &Block::first).first;
  if (first == 0) return;
  size_ -= first;
  for (Block& block : blocks_) block.first -= first;
  for (auto* column : {cells.data(), samples.data()}) std::copy_n(column + first, size_, column);
}

void PageQueue::sort_blocks() {
  if (!std::ranges::is_sorted(blocks_, {}, &Block::time)) std::ranges::sort(blocks_, {}, &Block::time);
}

std::vector<std::uint16_t> cells_of_channels(const raw::ChannelMap* map, const LineLayout& layout) {
  if (map == nullptr) return {};
  std::vector<std::uint16_t> cells(raw::ChannelMap::channels + slack);
  for (int channel = 0; channel < raw::ChannelMap::channels; ++channel)
    cells[channel] = static_cast<std::uint16_t>(layout.cell_of(map->rows()[channel], map->pads()[channel]));
  return cells;
}

}  // namespace driftline::tpc::cpu
