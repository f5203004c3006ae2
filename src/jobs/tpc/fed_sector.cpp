#include "jobs/tpc/fed_sector.hpp"

#include <algorithm>

#include "core/executor.hpp"
#include "driftline/error.hpp"
#include "io/tpc/sector_feed.hpp"
#include "tpc/stream/stretch_finder.hpp"

namespace driftline::jobs {
namespace {

/// One thread does `meanwhile`, if there is such a thing, and then helps with the reading.
io::SectorFeed::Reach read_on(io::FramePart& part, const tpc::raw::ChannelMap* map, const tpc::StretchFinder& stretches,
                              const Executor& executor, const std::function<void()>& meanwhile) {
  io::SectorFeed::Reach reach;
  executor.for_each(meanwhile ? 2 : 1, [&](std::size_t step) {
    if (step == 0) reach = part.feed->read(stretches.needed_from(), stretches.needed_until(), part);
    if (step == 1) meanwhile();
  });
  if (part.pages) part.pages->map = map;
  return reach;
}

}  // namespace

bool find_as_fed(const tpc::ClusterFinder& finder, int threads, const tpc::raw::ChannelMap* map,
                 const Progress& progress, io::FramePart& part, FoundClusters& found, ClusterBacklog& earlier) {
  const Executor executor(threads);
  const auto find_all = [&](auto& result) {
    tpc::StretchFinder stretches(finder);
    tpc::Summary summary;
    for (bool has_more = true, has_stretch = false; has_more;) {
      const auto keep_stretch = [&] { earlier.add(result); };
      const auto reach = read_on(part, map, stretches, executor, has_stretch ? keep_stretch : std::function<void()>());
      has_more = reach.time.has_value();
      const std::optional<int> end = reach.time ? stretches.end_of_final(*reach.time) : std::nullopt;
      has_stretch = end || !has_more;
      if (!has_stretch) continue;
      stretches.advance(result, part.digits.view, part.pages ? &*part.pages : nullptr, end,
                        std::max(part.latest_time, reach.time.value_or(0)));
      count_long_pulses(result, finder.settings().rebin_time);
      summary += result.summary;
      if (progress) progress(reach.share);
    }
    result.summary = summary;
  };
  try {
    std::visit(find_all, found.result);
    return true;
  } catch (const InputError&) {
    earlier.clear();
    return false;
  }
}

}  // namespace driftline::jobs
