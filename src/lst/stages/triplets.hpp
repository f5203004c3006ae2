#pragma once

#include "lst/rules/triplet.hpp"
#include "lst/stages/stage.hpp"

namespace driftline::lst {

using SegmentPair = Pair<SegmentId, SegmentId>;

/// Offers each segment those that start where it ends.
struct JoinSegments : Cheapest<SegmentPair> {
  static constexpr ChainKind kind = ChainKind::triplet;

  EventColumns event;

  template <class Best>
  DRIFTLINE_RULE void operator()(SegmentId inner, Best& best) const {
    for (const SegmentId outer : event.segments_from[event.segments[inner].to]) {
      const Verdict<float> verdict = continues(event.segments[inner].chord, event.segments[outer].chord, event.cuts);
      if (verdict.accepted) best.add({inner, outer, verdict.cost});
    }
  }
  [[nodiscard]] DRIFTLINE_RULE ChainParts parts_of(const Item& pair) const {
    return triplet_of(event, pair.from, pair.to);
  }
};

/// Offers each mini-doublet the triplets that start there, by score.
struct RankTriplets : Cheapest<Pair<MiniDoubletId, ChainId>> {
  Column<ChainId, Grade> grades;
  Ranges<MiniDoubletId, ChainId> triplets_from;

  template <class Best>
  DRIFTLINE_RULE void operator()(MiniDoubletId first, Best& best) const {
    for (const ChainId triplet : triplets_from[first]) best.add({first, triplet, -grades[triplet].score});
  }
};

struct FirstMiniDoublet {
  DRIFTLINE_RULE MiniDoubletId operator()(const ChainParts& chain) const { return chain.mini_doublets[0]; }
};

struct BuildTriplets {
  static constexpr std::string_view name = "triplets";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Settings& settings = event.settings;
    const Rows<MiniDoubletId> mini_doublets = event.mini_doublets.rows;
    std::size_t* const pruned = &event.counts().pruned.triplets;
    const Chains all =
        run.build_chains(event.segments.rows, JoinSegments{{settings.max_triplets_per_segment, pruned}, event});
    const RankTriplets ranking{{settings.max_triplets_per_mini_doublet, pruned},
                               all.grades,
                               run.ranges(mini_doublets, all.parts, FirstMiniDoublet{})};
    const Chains kept = chains_among(run, all, run.template best<ChainId>(mini_doublets, ranking));
    event.chains(ChainKind::triplet) = kept;
    event.triplets_from = run.ranges(mini_doublets, kept.parts, FirstMiniDoublet{});
  }
};

}  // namespace driftline::lst
