// The rules, one object at a time.
#include "lst/form.hpp"
#include "lst/rules/compatibility.hpp"
#include "lst/rules/segment.hpp"

namespace driftline::lst {
namespace {

void pair_hits(const ModuleFrame& frame, const LocalHits& hits, Range anchors, Range partners, const Windows& windows,
               std::vector<Pair>& pairs) {
  for (std::int32_t anchor = anchors.first; anchor < anchors.end; ++anchor) {
    const PartnerWindow<float> window = partner_window(frame, hits.across[anchor], hits.along[anchor], windows);
    for (std::int32_t partner = partners.first; partner < partners.end; ++partner) {
      if (window.holds(hits.across[partner], hits.along[partner]))
        pairs.push_back({anchor, partner, cost_of(window, hits.across[partner])});
    }
  }
}

void sketch(std::span<const Site<float>> sites, const Windows& windows, std::span<Sketch<float>> sketches) {
  for (std::size_t index = 0; index < sites.size(); ++index) sketches[index] = sketch_of(sites[index], windows);
}

void pair_sketches(std::span<const Sketch<float>> sketches, Range inner, std::span<const Range> outer,
                   const Windows& windows, std::vector<Pair>& pairs) {
  for (std::int32_t from = inner.first; from < inner.end; ++from) {
    const Outlook<float> outlook = outlook_from(sketches[from].position, windows);
    for (const Range& range : outer) {
      for (std::int32_t to = range.first; to < range.end; ++to) {
        if (may_link(sketches[from], outlook, sketches[to], windows)) pairs.push_back({from, to});
      }
    }
  }
}

void link_sites(std::span<const Site<float>> sites, std::span<const Pair> pairs, const Windows& windows,
                std::vector<Segment>& segments) {
  for (const Pair& pair : pairs) {
    const Link<float> found = link(sites[pair.inner], sites[pair.outer], windows);
    if (found.verdict.accepted) segments.push_back({pair.inner, pair.outer, found.chord, found.verdict.cost});
  }
}

std::size_t keep_continuing(std::span<const Segment> segments, std::span<Pair> pairs, const Windows& windows) {
  std::size_t kept = 0;
  for (const Pair pair : pairs) {
    const Verdict<float> verdict = continues(segments[pair.inner].chord, segments[pair.outer].chord, windows);
    if (verdict.accepted) pairs[kept++] = {pair.inner, pair.outer, verdict.cost};
  }
  return kept;
}

void fit(std::span<const FitTask> tasks, int length, std::span<const Site<float>> sites,
         std::span<const SeedState<float>> seeds, const Windows& windows) {
  std::vector<Site<float>> own(length);
  for (const FitTask& task : tasks) {
    for (int index = 0; index < length; ++index) own[index] = sites[task.sites[index]];
    *task.fit =
        fit_helix(own, length, sites[task.middle].position, task.seed < 0 ? nullptr : &seeds[task.seed], windows);
  }
}

}  // namespace

const Form& reference_form() {
  static constexpr Form form{true, pair_hits, sketch, pair_sketches, link_sites, keep_continuing, fit};
  return form;
}

}  // namespace driftline::lst
