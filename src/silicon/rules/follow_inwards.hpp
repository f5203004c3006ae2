#pragma once

// A fresh filter goes back through a candidate's hits and searches on towards the beam line. The classifier then judges
// both sweeps.

#include "silicon/rules/pass.hpp"
#include "silicon/rules/sweep.hpp"
#include "silicon/rules/track_features.hpp"

namespace driftline::silicon {

template <class L, class Hits, class Classifier, class Sink>
DRIFTLINE_RULE void follow_inwards(const EventColumns& event, const Pass& pass, const Hits& free,
                                   const Classifier& classifier, std::span<const Candidate> candidates, Sink& sink) {
  using F = L::F;
  using Set = L::Set;
  constexpr float inner_hole_cost = 2.5F;   // Tuned.
  constexpr float displaced_hole_cost = 0;  // Tuned: such a track may begin anywhere.
  constexpr float least_score = -3;         // Tuned.
  constexpr float most_inner_holes = 3;
  const Set lanes = Set::first(static_cast<int>(candidates.size()));
  Sweep<L, Hits> sweep(event, free, inwards);
  for (const int lane : lanes) {
    sweep.known.lists[lane] = candidates[lane].hits;
    sweep.known.lists[lane].reverse();
  }
  sweep.track.start_at(gather_from<L, Start>(candidates, &Candidate::outer), fresh_doubt);
  sweep.track.hold_momentum_of(sweep.track.state);
  Traveller<L> innermost = sweep.track;
  Set active = lanes;
  for (int layer = 0; active && layer < most_layers; ++layer) {
    // The way out could not yet search beside the seed's first two hits.
    Set unsearched;
    for (const int lane : active) unsearched.add(lane, sweep.known.lists[lane].count - sweep.known.done[lane] <= 2);
    const auto [arrived, with_hit] =
        sweep.cross(active, unsearched, L::set_of(sweep.agreement.layers >= 3.0F), layer == 0,
                    F(pass.is_prompt() ? inner_hole_cost : displaced_hole_cost));
    innermost.assign(with_hit, sweep.track);
    active = sweep.known.bound(arrived) | (arrived & L::set_of(sweep.agreement.trailing_holes < most_inner_holes));
  }

  const Environment& around = event.environment;
  const Agreement<F>& in = sweep.agreement;
  const F first_radius = tracking::transverse(innermost.state.position);
  innermost.expect_material(around.beam_pipe + in.trailing_holes * event.sheets[LayerId{0}].material);
  innermost.move_to_beam();
  const TrackState<F>& perigee = innermost.state;
  const F impact = perigee.leftwards({perigee.position.x - around.beam.x, perigee.position.y - around.beam.y, F(0.0F)});
  typename L::template Each<float> counts{};
  for (const int lane : lanes) counts[lane] = to_float(sweep.taken[lane].count);
  const TrackFeatures<F> features = features_of_track<F>(
      {gather_from<L, Agreement>(candidates, &Candidate::outwards), in,
       gather_from<L, Start>(candidates, &Candidate::outer), perigee, impact, first_radius, innermost.roughness,
       L::load(counts.data()), gather_from<L>(candidates, &Candidate::seed_score)},
      pass.is_prompt());
  const Set sound =
      (lanes - sweep.known.bound(lanes)) & L::set_of(magnitude(impact) + magnitude(perigee.position.z) < furthest_hit);
  const F score =
      classifier.template score<L>(Role::track, features.values, sound, [&](int lane) { return sweep.taken[lane]; });
  for (const int lane : sound& L::set_of(score > least_score)) {
    Candidate candidate = candidates[lane];
    candidate.hits = sweep.taken[lane];
    candidate.hits.reverse();
    candidate.score = L::lane_of(score, lane);
    candidate.evidence = candidate.outwards.evidence + L::lane_of(in.evidence, lane);
    candidate.outer.roughness = 0.5F * (candidate.outer.roughness + L::lane_of(innermost.roughness, lane));
    sink.add(candidate);
  }
}

}  // namespace driftline::silicon
