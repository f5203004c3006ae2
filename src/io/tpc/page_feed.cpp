#include "io/tpc/page_feed.hpp"

#include <algorithm>
#include <utility>

#include "driftline/tpc/raw/walk.hpp"

namespace driftline::io {
namespace {

using tpc::raw::endpoints_per_sector;
using tpc::raw::Page;

/// Those of an endpoint's pages that the blocks from the time `from` up to `until` lie in.
std::vector<Page> pages_between(std::span<const Page> pages, int from, int until) {
  pages = pages.subspan(tpc::raw::first_page_reaching(pages, from));
  const auto later = std::ranges::lower_bound(pages, until, {}, &Page::first_time);
  if (later == pages.end()) return {pages.begin(), pages.end()};
  // One more has the end of the last block. Its own last block is not needed, and may end in a page that is left out.
  std::vector<Page> taken(pages.begin(), later + 1);
  taken.back().cut_block_lost = taken.back().spills;
  return taken;
}

class PageFeed final : public SectorFeed {
 public:
  PageFeed(std::shared_ptr<IndexedPages> pages, int sector, int latest_time)
      : pages_(std::move(pages)), sector_(sector), latest_time_(latest_time) {
    for (const auto& stream : pages_->index.streams_of(sector)) {
      for (const Page& page : stream) first_times_.push_back(page.first_time);
    }
    std::ranges::sort(first_times_);
  }

  Reach read(int from, int until, FramePart& part) override {
    constexpr std::size_t batch = 1536;  // Tuned: each endpoint has a few pages at a seam, which are walked twice.
    const std::size_t end = pages_before(reached_) + batch;
    reached_ = end < first_times_.size() ? std::max({until, reached_ + 1, first_times_[end]}) : INT32_MAX;
    const bool is_last = reached_ > latest_time_;
    if (!buffer_) buffer_.emplace(pages_->buffers.borrow());
    LoadedPages& loaded = **buffer_;
    loaded.index = {.format = pages_->index.format};
    for (int stream = sector_ * endpoints_per_sector; stream < (sector_ + 1) * endpoints_per_sector; ++stream)
      loaded.index.streams[stream] = pages_between(pages_->index.streams[stream], from, is_last ? INT32_MAX : reached_);
    loaded.load(*pages_->file);
    part.pages = loaded.view();
    if (is_last) return {};
    return {reached_, static_cast<double>(pages_before(reached_)) / static_cast<double>(first_times_.size())};
  }

  void load(FramePart& part) override { pages_->load({&sector_, 1}, part); }

 private:
  [[nodiscard]] std::size_t pages_before(int time) const {
    return std::ranges::lower_bound(first_times_, time) - first_times_.begin();
  }

  std::shared_ptr<IndexedPages> pages_;
  int sector_;
  int latest_time_;
  std::vector<int> first_times_;  ///< Of all the sector's pages, sorted.
  int reached_ = 0;
  std::optional<Pool<LoadedPages>::Lease> buffer_;
};

}  // namespace

void IndexedPages::load(std::span<const int> sectors, FramePart& part) const {
  const auto loaded = std::make_shared<LoadedPages>();
  loaded->index.format = index.format;
  for (const int sector : sectors) {
    std::ranges::copy(index.streams_of(sector),
                      loaded->index.streams.begin() + std::ptrdiff_t{sector} * endpoints_per_sector);
  }
  loaded->load(*file);
  part.digits = {.owner = loaded};
  part.pages = loaded->view();
}

std::shared_ptr<SectorFeed> feed_of_pages(std::shared_ptr<IndexedPages> pages, int sector, int latest_time) {
  return std::make_shared<PageFeed>(std::move(pages), sector, latest_time);
}

}  // namespace driftline::io
