#pragma once

// A search through a list on behalf of one object. A vector, or a GPU's warp, probes several places at once.

#include "core/index.hpp"
#include "core/lane_set.hpp"

/// For a lambda in a rule that takes or gives lanes: it too must have its kernel's instruction set.
#define DRIFTLINE_RULE_LAMBDA __attribute__((always_inline))

namespace driftline {

template <class F>
struct Probed {
  MaskOf<F> passes;
  F value;
};

/// Lanes that are one object's, with several threads behind it; see gpu/team.hpp.
template <class L>
concept Team = L::is_team;

/// Calls visit(place, value) in order for the places that pass. probe(first) takes L::count of them.
template <class L, class Id, class Probe, class Visit>
DRIFTLINE_RULE void for_each_passing(Range<Id> places, const Probe& probe, const Visit& visit) {
  if constexpr (Team<L>) {
    static_cast<void>(L::any_passing(places, probe, [&](Id place, float value) {
      visit(place, value);
      return false;
    }));
  } else {
    for (Id first = places.first; first < places.stop; first = first + L::count) {
      const Probed<typename L::F> probed = probe(first);
      for (const int lane : L::set_of(probed.passes) & L::Set::first(places.stop.value - first.value))
        visit(first + lane, L::lane_of(probed.value, lane));
    }
  }
}

/// For a store to memory that all of a team's threads share.
template <class L, class Work>
DRIFTLINE_RULE void once_for(const Work& work) {
  if constexpr (Team<L>) {
    L::once(work);
  } else {
    work();
  }
}

}  // namespace driftline
