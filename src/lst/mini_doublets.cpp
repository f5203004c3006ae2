#include <algorithm>

#include "lst/job.hpp"

namespace driftline::lst {
namespace {

std::span<const LocalHit> hits_in(const Workspace& work, std::size_t slot) {
  return {work.hits.begin() + work.hits_in_slot[slot].first, work.hits.begin() + work.hits_in_slot[slot].end};
}

Vector3<float> position_of(const EventView& event, std::int32_t hit) { return {event.x[hit], event.y[hit], event.z[hit]}; }

void pair_hits(const Job& job, std::int32_t module, std::vector<MiniDoublet>& found) {
  const std::span<const LocalHit> partners = hits_in(job.work, std::size_t{2} * module + 1);
  if (partners.empty()) return;
  auto first = partners.begin();
  for (const LocalHit& anchor : hits_in(job.work, std::size_t{2} * module)) {
    const PartnerWindow window = partner_window(job.setup.frames[module], anchor, position_of(job.event, anchor.index), job.setup.windows);
    // Both lists are sorted across the strips, so the window hardly moves from one anchor to the next.
    const bool exhaustive = job.setup.form.exhaustive;
    while (first != partners.begin() && (first - 1)->across >= window.across_low) --first;
    while (!exhaustive && first != partners.end() && first->across < window.across_low) ++first;
    for (auto partner = first; partner != partners.end() && (exhaustive || partner->across <= window.across_high); ++partner) {
      if (window.holds(*partner)) found.push_back({module, {anchor.index, partner->index}});
    }
  }
}

Site<float> site_of(const Job& job, const MiniDoublet& mini_doublet) {
  const ModuleFrame& frame = job.setup.frames[mini_doublet.module];
  const Vector3<float> anchor = position_of(job.event, mini_doublet.hits[0]);
  const float slope = dot(position_of(job.event, mini_doublet.hits[1]) - anchor, frame.across) / frame.step;
  return {anchor, frame.across, frame.along, slope, frame.across_variance, frame.along_variance, squared(frame.pair_error / frame.step)};
}

}  // namespace

void build_mini_doublets(const Job& job) {
  Workspace& work = job.work;
  std::vector<MiniDoublet>& mini_doublets = work.objects.mini_doublets;
  job.executor.collect(job.setup.frames.size(), 1024, mini_doublets, [&](std::size_t first, std::size_t end, auto& found) {
    for (std::size_t module = first; module < end; ++module) pair_hits(job, static_cast<std::int32_t>(module), found);
  });
  work.mini_doublets_in_module.count(job.setup.frames.size(), mini_doublets, [](const MiniDoublet& found) { return found.module; });
  work.sites.clear();
  work.crowding.clear();
  for (const MiniDoublet& mini_doublet : mini_doublets) {
    const Range neighbours = work.mini_doublets_in_module[mini_doublet.module];
    work.sites.push_back(site_of(job, mini_doublet));
    work.crowding.push_back(rough_log2(to_float(neighbours.end - neighbours.first)));
  }
}

}  // namespace driftline::lst
