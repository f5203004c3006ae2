#pragma once

// What the seed classifier sees of three hits. None of it names a layer.

#include "silicon/rules/classifier.hpp"
#include "silicon/rules/seed.hpp"

namespace driftline::silicon {

template <class F>
struct SeedFeatures {
  MaskOf<F> is_plausible;
  F values[seed_features];
};

/// The densities are the logarithms of those of the free hits around the inner and the outer one.
template <class F>
DRIFTLINE_RULE SeedFeatures<F> features_of_seed(const Pass& pass, const Environment& around,
                                                const Cluster<F> (&hits)[3], const Sheet<F>& middle_sheet,
                                                const F& inner_density, const F& outer_density) {
  const Vector3<F>& first = hits[0].hit.position;
  const Vector3<F>& second = hits[1].hit.position;
  const Vector3<F>& third = hits[2].hit.position;
  const Helix<F> at_third = tracking::helix_through(first, second, third);
  const F curvature = at_third.curvature;
  const F first_arc = arc_between(first, second, curvature);
  const F second_arc = arc_between(second, third, curvature);
  const Helix<F> at_second = at_third.after(-second_arc);
  const Helix<F> at_first = at_second.after(-first_arc);

  const Vector3<F> from_beam{first.x - around.beam.x, first.y - around.beam.y, F(0.0F)};
  const F radius = tracking::transverse(from_beam);
  // Derived: the power of the beam line with respect to the circle, which is d0 (1 + curvature d0 / 2).
  const F impact = at_first.leftwards(from_beam) + 0.5F * curvature * squared(radius);
  const F inner_arc = -at_first.path_past({F(around.beam.x), F(around.beam.y), F(0.0F)});
  const F cot = at_third.direction.z;
  const F through_beam = curvature - 2.0F * impact / (radius * (radius + first_arc));

  const F kink = kink_in(middle_sheet, at_second, pass.is_prompt() ? through_beam : curvature, around);
  const Spread<F> errors[3] = {spread_of(hits[0], at_first), spread_of(hits[1], at_second),
                               spread_of(hits[2], at_third)};
  const F weights[3] = {squared(1.0F / first_arc), squared(1.0F / first_arc + 1.0F / second_arc),
                        squared(1.0F / second_arc)};
  const F dip_variance = kink * (1.0F + squared(cot)) + errors[0].height * weights[0] + errors[1].height * weights[1] +
                         errors[2].height * weights[2];
  const F dip_chi2 = squared((third.z - second.z) / second_arc - (second.z - first.z) / first_arc) / dip_variance;
  const F turn_variance =
      kink + errors[0].offset * weights[0] + errors[1].offset * weights[1] + errors[2].offset * weights[2];
  const F impact_variance =
      turn_variance * squared(radius * (radius + first_arc) / (first_arc + second_arc)) + kink * squared(radius);
  const ShapeResidual<F> shapes[3] = {shape_residual_of(hits[0], at_first.direction),
                                      shape_residual_of(hits[1], at_second.direction),
                                      shape_residual_of(hits[2], at_third.direction)};
  constexpr float most_dip_chi2 = 30;  // Tuned.
  return {dip_chi2 < most_dip_chi2 && magnitude(curvature) < 2 * pass.max_curvature,
          {softened(dip_chi2),
           softened(squared(impact) / impact_variance),
           softened(100.0F * magnitude(impact)),
           rough_log2(magnitude(curvature * (1 / around.model.central_field)) + 0.1F),
           softened(magnitude(cot)),
           softened(magnitude(first.z - cot * inner_arc) * 0.2F),
           0.5F * rough_log(dip_variance * turn_variance) + 2.0F * rough_log(second_arc) + outer_density,
           inner_density + 2.0F * rough_log(first_arc),
           rough_log2(radius),
           rough_log2(first_arc / radius),
           rough_log2(second_arc / first_arc),
           rough_log2(dip_variance / (1.0F + squared(cot))),
           F(pass.is_prompt() ? 0.0F : 1.0F),
           softened_with_sign(shapes[0].u),
           softened_with_sign(shapes[0].v),
           softened_with_sign(shapes[1].u),
           softened_with_sign(shapes[1].v),
           softened_with_sign(shapes[2].u),
           softened_with_sign(shapes[2].v),
           shapes[0].length,
           shapes[1].length,
           shapes[2].length,
           shapes[0].is_known + shapes[1].is_known + shapes[2].is_known,
           where(impact * curvature < 0.0F, F(-1.0F), F(1.0F))}};
}

}  // namespace driftline::silicon
