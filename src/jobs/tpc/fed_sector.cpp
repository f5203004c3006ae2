#include "jobs/tpc/fed_sector.hpp"

#include <algorithm>

#include "core/executor.hpp"
#include "driftline/error.hpp"
#include "io/tpc/sector_feed.hpp"
#include "tpc/stream/stretch_finder.hpp"

namespace driftline::jobs {

bool find_as_fed(const tpc::ClusterFinder& finder, int threads, const tpc::raw::ChannelMap* map,
                 const Progress& progress, io::FramePart& part, FoundClusters& found, ClusterBacklog& earlier) {
  const Executor executor(threads);
  const auto find_all = [&](auto& result) {
    tpc::StretchFinder stretches(finder);
    tpc::Summary summary;
    for (bool has_more = true, has_stretch = false; has_more;) {
      // One thread puts the last stretch's clusters away while the others read on.
      io::SectorFeed::Reach reach;
      executor.for_each(has_stretch ? 2 : 1, [&](std::size_t step) {
        if (step == 0) reach = part.feed->read(stretches.needed_from(), stretches.needed_until(), part);
        if (step == 1) earlier.add(result);
      });
      has_more = reach.time.has_value();
      const std::optional<int> end = reach.time ? stretches.end_of_final(*reach.time) : std::nullopt;
      has_stretch = end || !has_more;
      if (!has_stretch) continue;
      if (part.pages) part.pages->map = map;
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
