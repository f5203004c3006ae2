#include "lst/job.hpp"

namespace driftline::lst {

void build_segments(const Job& job) {
  Workspace& work = job.work;
  job.executor.collect(job.setup.frames.size(), 256, work.objects.segments, [&](std::size_t first, std::size_t end, auto& found) {
    std::vector<std::int32_t> outer;
    for (std::size_t module = first; module < end; ++module) {
      const Range inner = work.mini_doublets_in_module[module];
      if (inner.first == inner.end) continue;
      outer.clear();
      for (const std::int32_t successor : job.setup.successors[module]) {
        const Range range = work.mini_doublets_in_module[successor];
        for (std::int32_t mini_doublet = range.first; mini_doublet < range.end; ++mini_doublet) outer.push_back(mini_doublet);
      }
      job.setup.form.link_sites(work.sites, inner, outer, job.setup.windows, found);
    }
  });
  work.segments_from.count(work.sites.size(), work.objects.segments, [](const Segment& segment) { return segment.inner; });
}

}  // namespace driftline::lst
