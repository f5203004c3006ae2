#include <algorithm>
#include <array>
#include <set>

#include "driftline/tpc/raw/index.hpp"
#include "tpc/raw/fields.hpp"
#include "tpc/raw/screening.hpp"

namespace driftline::tpc::raw {
namespace {

std::size_t stream_number(const Page& page) { return std::size_t{2} * page.cru + page.endpoint; }

/// A vote, so that one damaged page at the start does not condemn all the others.
std::optional<Format> usual_format(std::span<const PageIndex::Stream> streams) {
  std::array<std::size_t, static_cast<int>(Format::link_dense) + 1> votes{};
  for (const auto& pages : streams) {
    for (const Page& page : pages) ++votes[static_cast<int>(page.format)];
  }
  const auto winner = std::ranges::max_element(votes) - votes.begin();
  return votes[winner] == 0 ? std::nullopt : std::optional(static_cast<Format>(winner));
}

std::vector<Trigger> triggers_in(std::span<const PageIndex::Stream> streams) {
  using namespace trigger_entry;
  std::set<Trigger> triggers;
  for (const auto& pages : streams) {
    for (const Page& page : pages) {
      for (const int entry : page.trigger_word.value_or(TriggerWord{})) {
        if ((entry & valid) == 0) continue;
        triggers.insert({page.orbit, static_cast<std::uint16_t>(entry % (1 << type_shift)),
                         static_cast<std::uint8_t>(entry >> type_shift & max_type)});
      }
    }
  }
  return {triggers.begin(), triggers.end()};
}

}  // namespace

PageIndexer::PageIndexer(const Settings& settings) : settings_(settings), histories_(index_.streams.size()) {
  check(settings);
}

void PageIndexer::add(Bytes bytes) {
  ++index_.report.pages;
  Page page;
  passes(settings_, index_.report, [&] {
    page = read_rdh(bytes, offset_);
    const bool has_predecessor = continues_orbit(page);
    read_page_header(page, bytes);
    const bool starts_with_tail = page.format == Format::link_dense && page.payload_begin > rdh_bytes;
    if (starts_with_tail && !has_predecessor) ++index_.report.missing_pages;
    if (page.empty()) {
      ++index_.report.empty_pages;
    } else {
      index_.streams[stream_number(page)].push_back(page);
    }
  });
  offset_ += page.stride != 0 ? page.stride : distance_to_next_rdh(bytes);
}

/// Whether the endpoint has sent a page of this orbit before. Counts the pages missing in between.
bool PageIndexer::continues_orbit(const Page& page) {
  std::optional<History>& history = histories_[stream_number(page)];
  if (!history || history->orbit != page.orbit) {
    history = {history ? history->first_orbit : page.orbit, page.orbit, page.counter};
    return false;
  }
  if (page.counter > history->counter) {
    index_.report.missing_pages += page.counter - history->counter - 1;
    history->counter = page.counter;
  }
  return true;
}

std::uint32_t PageIndexer::first_orbit_of(int sector) const {
  if (settings_.first_orbit >= 0) return static_cast<std::uint32_t>(settings_.first_orbit);
  const auto endpoints =
      std::span(histories_).subspan(std::size_t{endpoints_per_sector} * sector, endpoints_per_sector);
  if (const auto& first = endpoints.front()) return first->first_orbit;
  std::uint32_t earliest = UINT32_MAX;
  for (const auto& history : endpoints) {
    if (history) earliest = std::min(earliest, history->first_orbit);
  }
  return earliest;
}

void PageIndexer::report_late_starts() {
  Report& report = index_.report;
  std::array<std::uint32_t, sectors> starts{};
  for (int sector = 0; sector < sectors; ++sector) starts[sector] = first_orbit_of(sector);
  report.earliest_orbit = std::ranges::min(starts);
  for (int sector = 0; sector < sectors; ++sector) {
    const bool has_data =
        std::ranges::any_of(index_.streams_of(sector), [](const auto& pages) { return !pages.empty(); });
    if (has_data && starts[sector] != report.earliest_orbit) report.late_starts.push_back({sector, starts[sector]});
  }
}

PageIndex PageIndexer::finish(const PageLoader& bytes_of) && {
  index_.format = usual_format(index_.streams);
  for (PageIndex::Stream& pages : index_.streams) {
    if (pages.empty() || !index_.format) continue;
    screen(pages, *index_.format, first_orbit_of(pages.front().sector()), settings_, bytes_of, index_.report);
  }
  if (settings_.first_orbit < 0) report_late_starts();
  index_.triggers = triggers_in(index_.streams);
  std::ranges::sort(index_.report.bad_pages, {}, &PageFault::offset);
  std::ranges::sort(index_.report.lost_blocks, {}, &PageFault::offset);
  return std::move(index_);
}

PageIndex index_pages(Bytes file, const Settings& settings) {
  PageIndexer indexer(settings);
  while (indexer.offset() < file.size()) indexer.add(file.subspan(indexer.offset()));
  return std::move(indexer).finish(pages_in(file));
}

PageLoader pages_in(Bytes file) {
  return [file](const Page& page) { return file.subspan(page.offset, page.used); };
}

}  // namespace driftline::tpc::raw
