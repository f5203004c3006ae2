#include "lst/job.hpp"
#include "lst/pruning.hpp"

namespace driftline::lst {

void build_segments(const EventWork& job) {
  const Setup& setup = job.setup;
  Workspace& work = job.work;
  work.sketches.resize(work.measurements.size());
  setup.form.sketch(work.measurements, setup.displaced_cuts, work.sketches);
  job.executor.collect(
      setup.frames.size(), 256, work.objects.segments, [&](std::size_t first, std::size_t end, auto& found) {
        std::vector<Range> outer;
        std::vector<Pair> pairs;
        const Cuts* cuts = nullptr;
        const auto link_pairs = [&] {
          if (pairs.empty()) return;
          const std::size_t before = found.size();
          setup.form.link_measurements(work.measurements, pairs, *cuts, found);
          keep_best(found, before, setup.settings.max_segments_per_mini_doublet, &Segment::inner, &Segment::cost,
                    work.pruned.segments);
          pairs.clear();
        };
        for (std::size_t module = first; module < end; ++module) {
          const Range all = work.mini_doublets_in_module[module];
          if (all.size() == 0) continue;
          outer.clear();
          for (const Range& modules : setup.successors[module]) {
            outer.push_back(
                {work.mini_doublets_in_module[modules.first].first, work.mini_doublets_in_module[modules.end - 1].end});
          }
          // A stretch at a time, so that a crowded module's pairs are pruned before they fill the memory.
          constexpr std::int32_t stretch = 64;
          constexpr std::size_t batch_size = 512;
          for (std::int32_t inner = all.first; inner < all.end; inner += stretch) {
            if (cuts != &setup.windows_from(module) || pairs.size() >= batch_size) link_pairs();
            cuts = &setup.windows_from(module);
            setup.form.pair_sketches(work.sketches, {inner, std::min(inner + stretch, all.end)}, outer, *cuts, pairs);
          }
        }
        link_pairs();
      });
  work.segments_from.count(work.measurements.size(), work.objects.segments, &Segment::inner);
}

}  // namespace driftline::lst
