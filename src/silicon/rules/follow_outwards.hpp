#pragma once

// A seed is followed outwards until two holes or so have used up its evidence, and is cut where that was greatest.

#include "silicon/rules/seed.hpp"
#include "silicon/rules/sweep.hpp"

namespace driftline::silicon {

/// At the beam line for a prompt pass, and else at the first hit.
template <class L, class F = L::F>
DRIFTLINE_RULE Start<F> start_of(const Pass& pass, const Environment& around, const Vector3<F> (&hits)[3]) {
  // Margins: far above the errors of a helix through three hits.
  constexpr float position_error = 0.3F;
  constexpr float angle_error = 0.05F;
  constexpr float curvature_error = 0.01F;
  const Vector3<F> origin = pass.is_prompt() ? Vector3<F>{F(around.beam.x), F(around.beam.y), F(0.0F)} : hits[0];
  const Helix<F> reversed = tracking::helix_through(hits[2], hits[1], origin);
  const F curvature = -reversed.curvature;
  const F cot = (hits[2].z - hits[0].z) / arc_between(hits[0], hits[2], curvature);
  const F z = hits[0].z - cot * arc_between(origin, hits[0], curvature);
  const F steepness = 1.0F + squared(cot);
  const F per_curvature = -1.0F / (square_root(steepness) * around.field.template at<L, F>(hits[0]).axial);
  return {{{origin.x, origin.y, z}, {-reversed.direction.x, -reversed.direction.y, cot}, curvature},
          curvature * per_curvature,
          {F(pass.is_prompt() ? pass.impact_variance : squared(position_error)), F(squared(angle_error)),
           squared(curvature_error * per_curvature), squared(3 * position_error) * steepness,
           squared(angle_error) * steepness},
          F(1.0F)};
}

template <class L, class Hits, class Sink>
DRIFTLINE_RULE void follow_outwards(const EventColumns& event, const Pass& pass, const Hits& free,
                                    std::span<const Seed> seeds, Sink& sink) {
  using F = L::F;
  using Set = L::Set;
  constexpr float hole_cost = 3;         // Tuned: the evidence against a track that a layer without a hit is.
  constexpr float most_loss = 5.5F;      // Tuned.
  constexpr float bare_seed_score = -2;  // Tuned: what a seed needs that finds no other hit.
  const Set lanes = Set::first(static_cast<int>(seeds.size()));
  Sweep<L, Hits> sweep(event, free, outwards);
  typename L::template Each<const Hit<float>*> hits[3];
  typename L::template Each<float> material;
  for (int lane = 0; lane < L::count; ++lane) {
    const Seed& seed = seeds[lanes.has(lane) ? lane : 0];
    sweep.known.lists[lane].count = 0;
    for (int hit = 0; hit < 3; ++hit) {
      sweep.known.lists[lane].add(seed.hits[hit]);
      hits[hit][lane] = &event.hits[seed.hits[hit]];
    }
    material[lane] = event.environment.beam_pipe +
                     to_float(seed.layers_before) * event.sheets[event.layer_of(seed.hits[0])].material;
  }
  const Vector3<F> points[3] = {L::template gather<Hit>(hits[0]).position, L::template gather<Hit>(hits[1]).position,
                                L::template gather<Hit>(hits[2]).position};
  sweep.track.start_at(start_of<L, F>(pass, event.environment, points), 1);
  if (pass.is_prompt()) sweep.track.expect_material(L::load(material.data()));

  Start<F> outer = sweep.track.as_start();
  Agreement<F> best = sweep.agreement;
  typename L::template Each<int> best_count{};
  Set active = lanes;
  for (int layer = 0; active && layer < most_layers; ++layer) {
    const bool in_seed = layer < 3;
    const auto [arrived, with_hit] = sweep.cross(
        active, layer < 2 ? Set{} : active, layer < (pass.is_prompt() ? 2 : 3) ? Set{} : active, in_seed, F(hole_cost));
    constexpr float keep_slack = 1;  // Tuned: a last hit may cost this much, and is left to the refinement.
    const Set improved =
        in_seed ? with_hit : with_hit & L::set_of(sweep.agreement.evidence > best.evidence - keep_slack);
    L::assign(improved, best, sweep.agreement);
    L::assign(improved, outer, sweep.track.as_start());
    for (const int lane : improved) best_count[lane] = sweep.taken[lane].count;
    L::assign(arrived - improved, best.trailing_holes,
              sweep.agreement.holes + sweep.agreement.trailing_holes - best.holes);
    active = arrived & L::set_of(sweep.agreement.evidence > best.evidence - most_loss);
  }

  const auto outers = L::template unpack<Start>(outer);
  const auto agreements = L::template unpack<Agreement>(best);
  for (const int lane : lanes) {
    if (best_count[lane] < 3 || (best_count[lane] == 3 && seeds[lane].score < bare_seed_score)) continue;
    sweep.taken[lane].count = best_count[lane];
    sink.add({sweep.taken[lane], outers[lane], agreements[lane], seeds[lane].score, pass.impact_variance});
  }
}

}  // namespace driftline::silicon
