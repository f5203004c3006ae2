#pragma once

// Networks belong to these exact inputs: any change here means training them again.

#include "driftline/lst/track_finder.hpp"
#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

inline constexpr float curvature_unit = 0.01F;

DRIFTLINE_RULE float softened(float value) { return rough_log2(1 + value); }

/// Of one anchor seen from the origin: the second if the chain starts in CMS's first barrel layer or disk.
DRIFTLINE_RULE Direction outer_direction(const EventColumns& scene, const Chain& chain) {
  const int layer = scene.layers[scene.module_layers[scene.mini_doublets[chain.mini_doublets[0]].module]].number;
  return seen_from_origin(scene.measurements[chain.mini_doublets[layer == 1 || layer == 7 ? 1 : 0]].position);
}

/// Of a pLS's momentum at its last hit.
DRIFTLINE_RULE Direction seed_direction(const EventColumns& scene, const Chain& seed) {
  const Vector3<float>& direction = scene.seed_states[seed.seed].direction;
  return {eta_of(direction.z), angle_of(direction.x, direction.y)};
}

DRIFTLINE_RULE std::array<float, classifier_inputs> classifier_features(const EventColumns& scene, const Chain& chain) {
  const Fit<float>& fit = chain.fit;
  const std::int32_t first = chain.mini_doublets[0];
  const std::int32_t last = chain.mini_doublets[chain.length - 1];
  const Chain* seed = chain.seed < 0 ? nullptr : &scene.chain(ChainKind::seed, chain.seed);
  return {softened(fit.chi2_across),
          softened(fit.chi2_along),
          softened(fit.chi2_slope),
          softened(fit.chi2_seed_position),
          softened(fit.chi2_seed_momentum),
          softened(magnitude(fit.cot)),
          magnitude(fit.curvature) / curvature_unit,
          softened(squared(fit.d0) / fit.d0_variance),
          softened(10 * magnitude(fit.d0)),
          softened(magnitude(fit.z0) / 5),
          rough_log2(fit.curvature_variance),
          rough_log2(fit.z0_variance),
          transverse(scene.measurements[first].position) / 50,
          magnitude(scene.measurements[first].position.z) / 100,
          transverse(scene.measurements[last].position) / 50,
          magnitude(scene.measurements[last].position.z) / 100,
          scene.crowding[first],
          scene.crowding[chain.mini_doublets[chain.length / 2]] + scene.crowding[last],
          to_float(chain.length),
          seed && seed->tight ? 1.0F : 0.0F,
          seed ? softened(100 * magnitude(seed->fit.d0)) : 0.0F,
          seed ? rough_log2(seed->fit.curvature_variance) : 0.0F};
}

template <class AnyTrack>
DRIFTLINE_RULE std::array<float, classifier_inputs> classifier_features(const EventColumns& scene,
                                                                        const AnyTrack& track) {
  const Fit<float>& fit = track.fit;
  const Chain& chain = scene.chain(track.built_as, track.index);
  const Vector3<float>& first = scene.frames[track.crossings.front().module].centre;
  const auto modules = static_cast<float>(track.crossings.size());
  float crowding = 0;
  std::uint64_t layers = 0;
  for (const Crossing& crossing : track.crossings) {
    crowding += softened(to_float(scene.mini_doublets_in_module[crossing.module].size()));
    layers |= std::uint64_t{1} << scene.module_layers[crossing.module];
  }
  return {softened(fit.chi2_across / modules),
          softened(fit.chi2_along / modules),
          softened(fit.chi2_slope / modules),
          softened(fit.chi2_seed_position),
          softened(fit.chi2_seed_momentum),
          softened(magnitude(fit.cot)),
          rough_log2(magnitude(fit.curvature) / curvature_unit + 0.01F),
          softened(squared(fit.d0) / fit.d0_variance),
          softened(10 * magnitude(fit.d0)),
          softened(magnitude(fit.z0) / 5),
          to_float(track.hit_count),
          to_float(count_bits(layers)),
          2 * modules - to_float(track.hit_count),
          transverse(first) / 50,
          magnitude(first.z) / 100,
          to_float(track.holes[0]),
          to_float(track.holes[1]),
          to_float(track.holes[2]),
          crowding / modules,
          to_float(chain.length),
          chain.length == 0 ? 0 : chain.score,
          track.seed < 0 ? 0 : to_float(scene.seed_hits[track.seed].count - 2)};
}

DRIFTLINE_RULE std::array<float, embedding_inputs> embedding_features(const Fit<float>& fit) {
  return {eta_of(fit.cot),
          fit.cos_phi,
          fit.sin_phi,
          fit.curvature / curvature_unit,
          fit.z0 / 10,
          fit.d0 / (1 + magnitude(fit.d0)),
          rough_log2(fit.curvature_variance),
          rough_log2(fit.phi_variance),
          rough_log2(fit.cot_variance),
          rough_log2(fit.z0_variance)};
}

DRIFTLINE_RULE Features features_of(const EventColumns& scene, const Chain& chain) {
  if (chain.length == 0) return {{}, embedding_features(chain.fit), seed_direction(scene, chain)};
  return {classifier_features(scene, chain), embedding_features(chain.fit), outer_direction(scene, chain)};
}

template <class AnyTrack>
DRIFTLINE_RULE Features features_of(const EventColumns& scene, const AnyTrack& track) {
  return track.passed ? Features{classifier_features(scene, track), {}, {}} : Features{};
}

}  // namespace driftline::lst
