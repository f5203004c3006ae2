#pragma once

#include "lst/rules/event_columns.hpp"
#include "lst/setup.hpp"

namespace driftline::lst {

/// Calls visit(column) for each that result_of() reads, most of them only for a request of objects.
template <class Visit>
void for_each_exported_column(EventColumns& event, const Request& request, Visit visit) {
  const auto visit_all = [&](auto&... columns) { (visit(columns), ...); };
  visit_all(event.tally, event.candidates, event.candidate_stubs);
  visit(event.hit_pairs_in.starts);
  if (!request.objects && !request.features) return;
  visit_all(event.input_seed, event.seed_states, event.seed_direction, event.mini_doublets, event.segments,
            event.tracks, event.track_hits.items, event.track_hits.ranges.starts, event.refits, event.kinks);
  for (Chains& chains : event.chains_by_kind) visit_all(chains.parts, chains.fits, chains.grades);
  if (request.features) visit_all(event.seed_hits, event.measurements);
}

Objects objects_of(const EventColumns& event);
void export_features(const EventColumns& event, Result& result);

/// The public form of an event that has passed every stage. Those columns and the input must be in the host's memory.
/// It takes over the memory of the candidates in `reused`.
Result result_of(const EventColumns& event, const Setup& setup, const Request& request, Result reused = {});

}  // namespace driftline::lst
