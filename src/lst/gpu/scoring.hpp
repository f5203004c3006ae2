#pragma once

#include "lst/gpu/tables.hpp"
#include "lst/rules/features.hpp"
#include "lst/rules/fit_values.hpp"

namespace driftline::lst::on_gpu {

/// Of a chain or a track that fits well.
template <class Object>
DRIFTLINE_RULE float score_by(const Scorer& scorer, const EventColumns& scene, const Object& object) {
  if (scorer.network.layers.empty()) return plain_score(object);
  return scorer.network.evaluate<1>(classifier_features(scene, object))[0];
}

}  // namespace driftline::lst::on_gpu
