#include "jobs/tpc/fed_sector.hpp"

#include <algorithm>

#include "driftline/error.hpp"
#include "io/tpc/sector_feed.hpp"
#include "tpc/stream/stretch_finder.hpp"

namespace driftline::jobs {

bool find_as_fed(const tpc::ClusterFinder& finder, const tpc::raw::ChannelMap* map, const Progress& progress,
                 io::FramePart& part, FoundClusters& found, ClusterBacklog& earlier) {
  const auto find_all = [&](auto& result) {
    tpc::StretchFinder stretches(finder);
    tpc::Summary summary;
    for (bool has_more = true; has_more;) {
      const auto [reached, share] = part.feed->read(stretches.needed_from(), stretches.needed_until(), part);
      has_more = reached.has_value();
      const std::optional<int> end = reached ? stretches.end_of_final(*reached) : std::nullopt;
      if (has_more && !end) continue;
      if (part.pages) part.pages->map = map;
      stretches.advance(result, part.digits.view, part.pages ? &*part.pages : nullptr, end,
                        std::max(part.latest_time, reached.value_or(0)));
      count_long_pulses(result, finder.settings().rebin_time);
      summary += result.summary;
      if (has_more) earlier.add(result);
      if (progress) progress(share);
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
