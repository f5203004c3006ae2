#include <algorithm>
#include <cstring>

#include "driftline/tpc/raw/walk.hpp"
#include "tpc/gpu/pages.hpp"

namespace driftline::tpc::on_gpu {

Pages upload_pages(gpu::Queue& queue, const PageView& view, int sector, const TimeRange& times) {
  std::vector<PageTask> tasks;
  std::vector<const raw::Page*> followers;
  std::size_t words = 0;
  std::size_t digits = 0;
  std::size_t groups = 0;
  for (const raw::PageIndex::Stream& pages : view.index->streams_of(sector)) {
    for (std::size_t index = raw::first_page_reaching(pages, times.begin);
         index < pages.size() && pages[index].first_time < times.end; ++index) {
      const raw::Page& page = pages[index];
      if (page.blocks == 0) {
        raw::require_stated_samples(page, 0);
        continue;
      }
      const raw::Page* next =
          page.spills && !page.cut_block_lost ? &raw::DenseWalker::page_after(pages, index) : nullptr;
      const int tail = next ? std::min(next->payload_begin - raw::rdh_bytes, raw::DenseWalker::max_block_bytes) : 0;
      tasks.push_back({page, raw::endpoint_layout(page.region(), page.endpoint), page.region(),
                       raw::ChannelMap::index(page.region(), 0), tail, static_cast<int>(words),
                       static_cast<int>(digits), static_cast<int>(groups)});
      followers.push_back(next);
      words += tasks.back().words();
      digits += page.samples;
      groups += tasks.back().most_groups();
    }
  }
  if (digits > INT32_MAX) throw DeviceMemoryError("its pages hold more digits than one piece can");

  const std::span<PageWord> staged = queue.stage<PageWord>(words);
  const auto bytes_of = [&](const raw::Page& page) { return raw::whole_page(page, view.bytes_of(page)).data(); };
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const PageTask& task = tasks[index];
    std::byte* to = std::as_writable_bytes(staged.subspan(task.first_word)).data();
    std::memcpy(to, bytes_of(task.page), task.page.payload_end);
    if (followers[index])
      std::memcpy(to + task.page.payload_end, bytes_of(*followers[index]) + raw::rdh_bytes, task.tail);
  }
  return {queue.upload(tasks),
          queue.upload(staged),
          queue.upload(view.map ? view.map->rows() : raw::Bytes{}),
          queue.upload(view.map ? view.map->pads() : raw::Bytes{}),
          static_cast<int>(digits),
          static_cast<int>(groups)};
}

}  // namespace driftline::tpc::on_gpu
