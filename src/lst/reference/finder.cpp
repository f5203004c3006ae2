// The rules, one object at a time.
#include "lst/cpu/kernel_table.hpp"
#include "lst/rules/compatibility.hpp"
#include "lst/rules/segment.hpp"

namespace driftline::lst {
namespace {

void pair_hits(const ModuleFrame& frame, const LocalHits& hits, Range anchors, Range partners, const Cuts& cuts,
               std::vector<Pair>& pairs) {
  for (std::int32_t anchor = anchors.first; anchor < anchors.end; ++anchor) {
    const PartnerWindow<float> window = partner_window(frame, hits.across[anchor], hits.along[anchor], cuts);
    for (std::int32_t partner = partners.first; partner < partners.end; ++partner) {
      if (window.holds(hits.across[partner], hits.along[partner]))
        pairs.push_back({anchor, partner, cost_of(window, hits.across[partner])});
    }
  }
}

void sketch(std::span<const Measurement<float>> measurements, const Cuts& cuts,
            std::span<Preselection<float>> sketches) {
  for (std::size_t index = 0; index < measurements.size(); ++index)
    sketches[index] = preselection_of(measurements[index], cuts);
}

void pair_sketches(std::span<const Preselection<float>> sketches, Range inner, std::span<const Range> outer,
                   const Cuts& cuts, std::vector<Pair>& pairs) {
  for (std::int32_t from = inner.first; from < inner.end; ++from) {
    const CotWindow<float> outlook = cot_window_from(sketches[from].position, cuts);
    for (const Range& range : outer) {
      for (std::int32_t to = range.first; to < range.end; ++to) {
        if (may_link(sketches[from], outlook, sketches[to], cuts)) pairs.push_back({from, to});
      }
    }
  }
}

void link_measurements(std::span<const Measurement<float>> measurements, std::span<const Pair> pairs, const Cuts& cuts,
                       std::vector<Segment>& segments) {
  for (const Pair& pair : pairs) {
    const Link<float> found = link(measurements[pair.inner], measurements[pair.outer], cuts);
    if (found.verdict.accepted) segments.push_back({pair.inner, pair.outer, found.chord, found.verdict.cost});
  }
}

std::size_t keep_continuing(std::span<const Segment> segments, std::span<Pair> pairs, const Cuts& cuts) {
  std::size_t kept = 0;
  for (const Pair pair : pairs) {
    const Verdict<float> verdict = continues(segments[pair.inner].chord, segments[pair.outer].chord, cuts);
    if (verdict.accepted) pairs[kept++] = {pair.inner, pair.outer, verdict.cost};
  }
  return kept;
}

void fit(std::span<const FitTask> tasks, int length, std::span<const Measurement<float>> measurements,
         std::span<const SeedState<float>> seeds, const Cuts& cuts) {
  std::vector<Measurement<float>> own(length);
  for (const FitTask& task : tasks) {
    for (int index = 0; index < length; ++index) own[index] = measurements[task.measurements[index]];
    *task.fit =
        fit_helix(own, length, measurements[task.middle].position, task.seed < 0 ? nullptr : &seeds[task.seed], cuts);
  }
}

}  // namespace

const KernelTable& reference_form() {
  static constexpr KernelTable form{true, pair_hits, sketch, pair_sketches, link_measurements, keep_continuing, fit};
  return form;
}

}  // namespace driftline::lst
