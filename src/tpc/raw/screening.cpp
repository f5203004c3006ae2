#include "tpc/raw/screening.hpp"

#include <format>

#include "driftline/tpc/raw/walk.hpp"

namespace driftline::tpc::raw {
namespace {

using Stream = PageIndex::Stream;

/// check(index) sees all the pages, and may change them.
template <class Check>
void keep_passing(Stream& pages, const Settings& settings, Report& report, Check check) {
  std::vector<std::size_t> kept;
  for (std::size_t index = 0; index < pages.size(); ++index) {
    if (passes(settings, report, [&] { check(index); })) kept.push_back(index);
  }
  for (std::size_t place = 0; place < kept.size(); ++place) pages[place] = pages[kept[place]];
  pages.resize(kept.size());
}

/// Whether the next two pages with blocks both fit between `earliest` and the first of `pages`. That page is then the
/// one out of place, and keeping it would cost all that follow.
bool jumps_ahead(std::span<const Page> pages, std::int32_t earliest) {
  int witnesses = 0;
  for (const Page& later : pages.subspan(1)) {
    if (later.blocks == 0) continue;
    if (later.first_time < earliest || later.first_time >= pages.front().first_time) return false;
    if (++witnesses == 2) return true;
  }
  return false;
}

void keep_in_time_order(Stream& pages, const Settings& settings, Report& report) {
  std::int32_t latest = 0;
  keep_passing(pages, settings, report, [&](std::size_t index) {
    const Page& page = pages[index];
    if (page.blocks == 0) return;
    if (page.first_time < latest) {
      refuse(page, std::format("out of order: it starts at time bin {}, and an earlier page of its endpoint at {}",
                               page.first_time, latest));
    }
    if (jumps_ahead(std::span(pages).subspan(index), latest)) {
      refuse(page, std::format("out of order: it starts at time bin {}, after the next pages of its endpoint",
                               page.first_time));
    }
    latest = page.first_time;
  });
}

void mark_lost_blocks(Stream& pages) {
  for (std::size_t index = 0; index < pages.size(); ++index) {
    Page& page = pages[index];
    page.cut_block_lost = page.spills && (index + 1 == pages.size() || !page.is_followed_by(pages[index + 1]));
  }
}

void keep_sound_blocks(Stream& pages, const Settings& settings, const PageLoader& bytes_of, Report& report) {
  if (pages.empty()) return;
  with_walker(pages.front(), [&](auto walker) {
    keep_passing(pages, settings, report, [&](std::size_t index) {
      try {
        auto trial = walker;  // A bad page must leave no trace in the walker.
        trial.walk(pages, index, bytes_of, [](const auto& /*block*/) {});
        walker = trial;
      } catch (const PageError&) {
        if (index > 0) pages[index - 1].cut_block_lost = pages[index - 1].spills;
        throw;
      }
    });
  });
}

}  // namespace

void screen(Stream& pages, Format format, std::uint32_t first_orbit, const Settings& settings,
            const PageLoader& bytes_of, Report& report) {
  keep_passing(pages, settings, report, [&](std::size_t index) {
    Page& page = pages[index];
    if (page.format != format) {
      refuse(page, std::format("it is {} in a frame of {} pages", name_of(page.format), name_of(format)));
    }
    place_in_frame(page, first_orbit, settings.triggered);
  });
  keep_in_time_order(pages, settings, report);
  mark_lost_blocks(pages);
  if (settings.skip_bad_pages) keep_sound_blocks(pages, settings, bytes_of, report);

  for (std::size_t index = 0; index < pages.size(); ++index) {
    Page& page = pages[index];
    if (page.blocks == 0 && index > 0) {
      page.first_time = pages[index - 1].first_time;
      page.last_time = pages[index - 1].last_time;
    }
    if (!page.cut_block_lost) continue;
    constexpr std::string_view cause = "its last block goes on in a page that is missing or damaged";
    if (!settings.skip_bad_pages) refuse(page, cause);
    report.lost_blocks.push_back({page.offset, page.cru, std::string(cause)});
  }
}

}  // namespace driftline::tpc::raw
