#pragma once

// A stage is a functor with a `name`, called with a runner and the event's columns, to which it adds. Beside the steps
// of tracking/pipeline/runner.hpp, this engine's runners have:
//
//   build_chains(rows, offer)   the best of the offer's pairs, made into offer.parts_of(pair), fitted, and judged as
//                               chains of offer.kind
//   for_each(rows, FollowChains)  TrackFollower on the lanes that the runner has
//   fit(event, followed)        fit_one() for each FollowedTrack
//   group_by_runs(event)        optional: the whole of GroupHits
//   has(role)                   whether there is such a network
//   evaluate(role, rows, f)     for each id that f.takes(), f.store(id, the network's F::outputs for f.inputs(id))

#include "lst/rules/event_columns.hpp"
#include "tracking/pipeline/runner.hpp"

namespace driftline::lst {

/// The chains of the kinds for which `takes` holds, by kind.
template <class Takes>
JoinedRows<chain_kinds.size()> rows_of_kinds(const EventColumns& event, Takes takes) {
  JoinedRows<chain_kinds.size()> rows;
  for (const ChainKind kind : chain_kinds) {
    if (takes(kind)) rows.lists[static_cast<std::size_t>(kind)] = event.chains(kind).rows().template as<Place>();
  }
  return rows;
}

template <class Runner>
Chains room_for_chains(Runner& run, Rows<ChainId> rows) {
  return {run.template column<ChainParts>(rows), run.template column<Fit<float>>(rows),
          run.template column<Grade>(rows)};
}

/// With the network if there is one, and else by work(id).
template <class Runner, class Id, class Work>
void score(Runner& run, NetworkRole role, Rows<Id> rows, const Work& work) {
  if (run.has(role)) {
    run.evaluate(role, rows, work);
  } else {
    run.for_each(rows, work);
  }
}

/// The chains that chosen[place].to names.
template <class Runner, class Choice>
Chains chains_among(Runner& run, const Chains& all, Column<ChainId, Choice> chosen) {
  const Chains kept = room_for_chains(run, chosen.rows);
  run.for_each(chosen.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
    kept.parts[id] = all.parts[chosen[id].to];
    kept.fits[id] = all.fits[chosen[id].to];
    kept.grades[id] = all.grades[chosen[id].to];
  });
  return kept;
}

}  // namespace driftline::lst
