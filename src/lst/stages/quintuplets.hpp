#pragma once

#include "lst/rules/quintuplet.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {

/// Offers each triplet those that start where it ends.
struct JoinTriplets : Cheapest<Pair<ChainId, ChainId>> {
  static constexpr ChainKind kind = ChainKind::quintuplet;

  EventColumns event;

  template <class Best>
  DRIFTLINE_RULE void operator()(ChainId inner, Best& best) const {
    for (const ChainId outer : event.triplets_from[event.chains(ChainKind::triplet).parts[inner].mini_doublets[2]]) {
      const Verdict<float> verdict = continues(event, inner, outer);
      if (verdict.accepted) best.add({inner, outer, verdict.cost});
    }
  }
  [[nodiscard]] DRIFTLINE_RULE ChainParts parts_of(const Item& pair) const {
    return quintuplet_of(event, pair.from, pair.to);
  }
};

struct BuildQuintuplets {
  static constexpr std::string_view name = "quintuplets";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const JoinTriplets join{{event.settings.max_quintuplets_per_triplet, &event.counts().pruned.quintuplets}, event};
    event.chains(JoinTriplets::kind) = run.build_chains(event.chains(ChainKind::triplet).rows(), join);
    flag_duplicates(run, event, JoinTriplets::kind);
  }
};

}  // namespace driftline::lst
