#pragma once

// A rule is given a classifier, with score<L>(role, features, lanes, hits_of). That returns a logit for each lane.
// hits_of(lane) gives the HitList that a sample for training is labelled by.

#include "silicon/rules/event_columns.hpp"

namespace driftline::silicon {

/// In the order of network_roles.
enum class Role : std::uint8_t { seed, track, hit };

inline constexpr int seed_features = 24;
inline constexpr int track_features = 34;
inline constexpr int own_hit_features = 24;
inline constexpr int hit_features = own_hit_features + 5;

/// Keeps a feature within what the networks have seen, and NaN out of them.
template <class F>
DRIFTLINE_RULE F tamed(const F& feature) {
  constexpr float largest = 200;
  return where(feature < largest, where(feature > -largest, feature, F(-largest)), F(largest));
}

/// For a value that is not negative, and whose size matters above 1.
template <class F>
DRIFTLINE_RULE F softened(const F& value) {
  return rough_log2(1.0F + at_most(value, F(1e6F)));
}

template <class F>
DRIFTLINE_RULE F softened_with_sign(const F& value) {
  const F size = softened(magnitude(value));
  return where(value < 0.0F, -size, size);
}

}  // namespace driftline::silicon
