#include "lst/cpu/fit_and_select.hpp"
#include "lst/pruning.hpp"
#include "lst/rules/chains.hpp"

namespace driftline::lst {

void build_triplets(const EventWork& job) {
  Workspace& work = job.work;
  const Settings& settings = job.setup.settings;
  const std::vector<Segment>& segments = work.objects.segments;
  const auto first_of = [](const Chain& triplet) { return triplet.mini_doublets[0]; };
  job.executor.collect(
      work.measurements.size(), 4096, work.objects.triplets, [&](std::size_t first, std::size_t end, auto& found) {
        constexpr std::size_t batch_size = 1024;
        const std::size_t before = found.size();
        FitAndSelect sieve(job, job.setup.models.triplet, found);
        std::vector<Pair> pairs;
        const std::int32_t last = work.segments_from[end - 1].end - 1;
        for (std::int32_t inner = work.segments_from[first].first; inner <= last; ++inner) {
          const Range next = work.segments_from[segments[inner].outer];
          for (std::int32_t outer = next.first; outer < next.end; ++outer) pairs.push_back({inner, outer});
          if (pairs.size() < batch_size && inner < last) continue;
          pairs.resize(job.setup.form.keep_continuing(segments, pairs, job.setup.cuts));
          keep_best(pairs, 0, settings.max_triplets_per_segment, &Pair::inner, &Pair::cost, work.pruned.triplets);
          for (const Pair& pair : pairs) sieve.add(triplet_of(pair, segments));
          pairs.clear();
        }
        sieve.flush();
        keep_best(
            found, before, settings.max_triplets_per_mini_doublet, first_of,
            [](const Chain& triplet) { return -triplet.score; }, work.pruned.triplets);
      });
  work.triplets_from.count(work.measurements.size(), work.objects.triplets, first_of);
}

}  // namespace driftline::lst
