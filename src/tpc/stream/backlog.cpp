#include "tpc/stream/backlog.hpp"

#include <algorithm>
#include <format>

#include "driftline/error.hpp"
#include "driftline/tpc/raw/decoder.hpp"
#include "driftline/tpc/raw/walk.hpp"

namespace driftline::tpc {

void DigitBacklog::add(const DigitView& digits, std::size_t first, std::size_t end) {
  if (latest_time_ >= 0 && digits.has_labels() != view().has_labels())
    throw InputError("either every piece of a sector has labels, or none has");
  int earliest = std::max(latest_time_, 0);
  for (std::size_t digit = first; digit < end; earliest = digits.time[digit++]) {
    if (digits.time[digit] >= earliest && digits.time[digit] <= max_time_bin) continue;
    throw InputError(std::format("digit {} of this piece has time {}, but sector {} needs one from {} to {}", digit,
                                 digits.time[digit], digits.sector[digit], earliest, max_time_bin));
  }
  latest_time_ = earliest;
  const auto append = [&](auto& to, auto from) {
    const auto part = from.subspan(first, end - first);
    to.insert(to.end(), part.begin(), part.end());
  };
  append(digits_.sector, digits.sector);
  append(digits_.row, digits.row);
  append(digits_.pad, digits.pad);
  append(digits_.time, digits.time);
  append(digits_.charge, digits.charge);
  if (!digits.has_labels()) return;
  LabelLists& labels = digits_.labels;
  if (labels.offsets.empty()) labels.offsets = {0};
  for (std::size_t digit = first; digit < end; ++digit) {
    labels.values.insert(labels.values.end(), digits.labels.begin() + digits.label_offsets[digit],
                         digits.labels.begin() + digits.label_offsets[digit + 1]);
    labels.offsets.push_back(std::ssize(labels.values));
  }
}

void DigitBacklog::drop_before(int time) {
  const auto count = std::ranges::lower_bound(digits_.time, time) - digits_.time.begin();
  const auto drop = [count](auto&... columns) { (columns.erase(columns.begin(), columns.begin() + count), ...); };
  drop(digits_.sector, digits_.row, digits_.pad, digits_.time, digits_.charge);
  LabelLists& labels = digits_.labels;
  if (labels.offsets.empty()) return;
  drop(labels.offsets);
  const std::int64_t dropped = labels.offsets.front();
  labels.values.erase(labels.values.begin(), labels.values.begin() + dropped);
  for (std::int64_t& offset : labels.offsets) offset -= dropped;
}

void PageBacklog::add(const raw::PageIndex& index, int sector, raw::Bytes piece, std::uint64_t start,
                      int earliest_time) {
  latest_time_ = std::max(latest_time_, raw::latest_time_in(index, sector, raw::pages_in(piece)));
  for (const raw::PageIndex::Stream& pages : index.streams_of(sector)) {
    for (raw::Page page : pages) {
      raw::PageIndex::Stream& kept = index_.streams[2 * page.cru + page.endpoint];
      if (page.format != index_.format.value_or(page.format)) refuse(page, "has another format than earlier pieces");
      index_.format = page.format;
      const int not_before = kept.empty() ? 0 : kept.back().first_time;
      if (page.blocks == 0) page.first_time = std::max(page.first_time, not_before);
      if (page.blocks > 0 && page.first_time < std::max(earliest_time, not_before))
        refuse(page, "lies before the pages of earlier pieces");
      const raw::Bytes bytes = piece.subspan(page.offset, page.used);
      page.offset += start;
      bytes_[page.offset].assign(bytes.begin(), bytes.end());
      kept.push_back(page);
    }
  }
}

void PageBacklog::drop_before(int time) {
  for (raw::PageIndex::Stream& pages : index_.streams) {
    const auto needed = pages.begin() + static_cast<std::ptrdiff_t>(raw::first_page_reaching(pages, time));
    std::for_each(pages.begin(), needed, [&](const raw::Page& page) { bytes_.erase(page.offset); });
    pages.erase(pages.begin(), needed);
  }
}

PageView PageBacklog::view(const raw::ChannelMap* map) const {
  return {&index_, [this](const raw::Page& page) { return raw::Bytes(bytes_.at(page.offset)); }, map};
}

}  // namespace driftline::tpc
