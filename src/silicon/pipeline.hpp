#pragma once

// The stages, in their order.

#include "silicon/findings.hpp"
#include "silicon/stages/ambiguity.hpp"
#include "silicon/stages/depletion.hpp"
#include "silicon/stages/final_fit.hpp"
#include "silicon/stages/following.hpp"
#include "silicon/stages/free_hits.hpp"
#include "silicon/stages/hits.hpp"
#include "silicon/stages/refinement.hpp"
#include "silicon/stages/seeds.hpp"

namespace driftline::silicon {

/// done(name) is called as each one ends.
template <class Runner, class Done>
Findings run_stages(Runner& run, const DetectorView& detector, const EventView& input, Done done) {
  Reconstruction state{};
  read_hits(run, detector, input, state);
  measure_depletion(run, detector, state);
  index_all_hits(run, detector, state);
  done("hits");
  for (const Pass& pass : detector.passes) {
    const auto seeds = find_seeds(run, pass, state);
    done("seeds");
    const auto candidates = follow(run, pass, state, seeds);
    done("following");
    resolve_ambiguities(run, detector, pass, candidates, state);
    if (&pass == &detector.passes.front()) measure_depletion(run, detector, state);
    if (&pass != &detector.passes.back() || detector.refines) index_free_hits(run, detector, state);
    done("ambiguities");
  }
  if (detector.refines) refine(run, detector, state);
  done("refinement");
  const auto fits = fit(run, state);
  done("fit");
  return {state.inputs, state.tracks.read_only(), fits.read_only(), state.counts.data};
}

}  // namespace driftline::silicon
