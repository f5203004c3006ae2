#pragma once

// The networks' inputs, in the order of the names in driftline/lst/networks.hpp. Units only bring them near 1. Networks
// belong to these exact inputs: any change here needs a new input_version. docs/lst-derivations.md#the-networks-inputs

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

using ClassifierInputs = std::array<float, classifier_inputs>;
using EmbeddingInputs = std::array<float, embedding_inputs>;

/// Linear near 0 and logarithmic beyond 1.
DRIFTLINE_RULE float softened(float value) { return rough_log2(1 + value); }

namespace unit {
inline constexpr float curvature = 0.01F;  // Per cm: about 1 GeV in CMS.
inline constexpr float radius = 50;        // These are in cm.
inline constexpr float z = 100;
inline constexpr float z0 = 5;
inline constexpr float embedded_z0 = 10;
inline constexpr float millimetres_per_cm = 10;
inline constexpr float tenths_of_mm_per_cm = 100;
}  // namespace unit

/// Its floor is that of the errors which the first networks learned.
DRIFTLINE_RULE float log_curvature_variance(const Fit<float>& fit) {
  constexpr float least_error = 2e-5F;  // In 1/cm.
  return rough_log2(fit.curvature_variance + squared(least_error));
}

/// The classifiers of chains and of tracks start with these. A track's chi-squares are per module.
DRIFTLINE_RULE ClassifierInputs common_inputs(const Fit<float>& fit, float modules, float curvature) {
  return {softened(fit.chi2_across / modules),
          softened(fit.chi2_along / modules),
          softened(fit.chi2_slope / modules),
          softened(fit.chi2_seed_position),
          softened(fit.chi2_seed_momentum),
          softened(magnitude(fit.cot)),
          curvature,
          softened(squared(fit.d0) / fit.d0_variance),
          softened(unit::millimetres_per_cm * magnitude(fit.d0)),
          softened(magnitude(fit.z0) / unit::z0)};
}

DRIFTLINE_RULE ClassifierInputs followed_by(ClassifierInputs inputs, const std::array<float, 12>& own) {
  DRIFTLINE_UNROLL
  for (std::size_t index = 0; index < own.size(); ++index) inputs[inputs.size() - own.size() + index] = own[index];
  return inputs;
}

DRIFTLINE_RULE float crowding_at(const EventColumns& event, MiniDoubletId id) {
  return rough_log2(to_float(event.hit_pairs_in[event.mini_doublets[id].module].size()));
}

DRIFTLINE_RULE ClassifierInputs inputs_of(const EventColumns& event, const ChainParts& chain, const Fit<float>& fit) {
  const MiniDoubletId first = chain.mini_doublets[0];
  const MiniDoubletId last = chain.mini_doublets[chain.length - 1];
  const Vector3<float>& start = event.measurements[first].position;
  const Vector3<float>& end = event.measurements[last].position;
  const Fit<float>* seed = chain.seed.exists() ? &event.seeds().fits[as_chain(chain.seed)] : nullptr;
  return followed_by(
      common_inputs(fit, 1, magnitude(fit.curvature) / unit::curvature),
      {log_curvature_variance(fit), rough_log2(fit.z0_variance), transverse(start) / unit::radius,
       magnitude(start.z) / unit::z, transverse(end) / unit::radius, magnitude(end.z) / unit::z,
       crowding_at(event, first), crowding_at(event, chain.mini_doublets[chain.length / 2]) + crowding_at(event, last),
       to_float(chain.length), seed && event.seeds().grades[as_chain(chain.seed)].tight ? 1.0F : 0.0F,
       seed ? softened(unit::tenths_of_mm_per_cm * magnitude(seed->d0)) : 0.0F,
       seed ? rough_log2(seed->curvature_variance) : 0.0F});
}

DRIFTLINE_RULE EmbeddingInputs embedding_inputs_of(const Fit<float>& fit) {
  return {eta_of(fit.cot),
          fit.cos_phi,
          fit.sin_phi,
          fit.curvature / unit::curvature,
          fit.z0 / unit::embedded_z0,
          fit.d0 / (1 + magnitude(fit.d0)),
          log_curvature_variance(fit),
          rough_log2(fit.phi_variance),
          rough_log2(fit.cot_variance),
          rough_log2(fit.z0_variance)};
}

}  // namespace driftline::lst
