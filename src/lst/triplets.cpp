#include <utility>

#include "lst/sieve.hpp"

namespace driftline::lst {

void build_triplets(const Job& job) {
  Workspace& work = job.work;
  const std::vector<Segment>& segments = work.objects.segments;
  job.executor.collect(segments.size(), 8192, work.objects.triplets, [&](std::size_t first, std::size_t end, auto& found) {
    constexpr std::size_t batch_size = 1024;
    Sieve sieve(job, job.setup.models.triplet, found);
    std::vector<std::array<std::int32_t, 2>> pairs;
    for (auto inner = static_cast<std::int32_t>(first); std::cmp_less(inner, end); ++inner) {
      const Range next = work.segments_from[segments[inner].outer];
      for (std::int32_t outer = next.first; outer < next.end; ++outer) pairs.push_back({inner, outer});
      if (pairs.size() < batch_size && std::cmp_less(inner + 1, end)) continue;
      pairs.resize(job.setup.form.keep_continuing(segments, pairs, job.setup.windows));
      for (const auto& pair : pairs) {
        sieve.add({.constituents = pair, .length = 3, .mini_doublets = {segments[pair[0]].inner, segments[pair[0]].outer, segments[pair[1]].outer}});
      }
      pairs.clear();
    }
    sieve.flush();
  });
  work.triplets_from.count(work.sites.size(), work.objects.triplets, [](const Chain& triplet) { return triplet.mini_doublets[0]; });
}

}  // namespace driftline::lst
