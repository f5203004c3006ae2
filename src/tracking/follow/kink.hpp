#pragma once

// A hadron that scatters off a nucleus leaves two helices that cross, and an electron that radiates leaves two that
// touch. Either way the kink is where they come closest. docs/lst-derivations.md#kinks

#include <cfloat>

#include "tracking/fit/helix.hpp"

namespace driftline::tracking {

/// How the outer helix lies against the inner one, abreast of a point of that.
struct Separation {
  float across;
  float along;  ///< At a right angle to the track.
  float turn;   ///< The slopes of these two, per transverse path.
  float rise;
};

struct Kink {
  bool exists;
  float radius;
  float path_before;  ///< From the inner part's end,
  float path_after;   ///< and on to the outer part's start. Either may be negative.
  Separation separation;
};

DRIFTLINE_RULE Separation separation_of(const Helix<float>& inner, const Helix<float>& outer) {
  constexpr float least_cosine = 0.1F;  // Margin: against a division by zero.
  const Vector3<float> step = outer.position - inner.position;
  const float ahead = inner.forwards(step);
  const float turn = inner.leftwards(outer.direction) / maximum(inner.forwards(outer.direction), least_cosine);
  const float per_secant = 1 / square_root(1 + squared(inner.direction.z));
  return {inner.leftwards(step) - turn * ahead, (step.z - outer.direction.z * ahead) * per_secant, turn,
          (outer.direction.z - inner.direction.z) * per_secant};
}

/// Tuned: what a miss along the strips counts for, in a squared distance.
inline constexpr float along_weight = 0.25F;

DRIFTLINE_RULE float squared_miss_of(const Separation& apart) {
  return squared(apart.across) + along_weight * squared(apart.along);
}

/// `inner` is at its last hit, and `outer` at its first.
DRIFTLINE_RULE Kink kink_between(const Helix<float>& inner, const Helix<float>& outer) {
  constexpr float longest_gap = 80;   // Margins: in cm,
  constexpr float largest_turn = 1;   // and in radians, within which the helix's series hold.
  constexpr float inner_overlap = 8;  // Tuned, in cm: either part may have taken a hit beyond the kink.
  constexpr float outer_overlap = 5;
  constexpr float rough_miss = 3;  // Tuned, in cm: before and after the kink is sought finely.
  constexpr float largest_miss = 1;
  constexpr float damping = 1e-4F;  // Margin: helices that touch have no angle to steer by.
  constexpr int trials = 12;
  const float gap = inner.path_past(outer.position);
  const bool is_in_reach = magnitude(gap) < longest_gap && magnitude(gap * inner.curvature) < largest_turn &&
                           magnitude(gap * outer.curvature) < largest_turn;
  if (!is_in_reach) return {};
  const float first = minimum(gap, 0.0F) - inner_overlap;
  const float last = maximum(gap, 0.0F) + outer_overlap;

  // Roughly, as a parabola and a line.
  Separation apart = separation_of(inner.after(gap), outer);
  float path = gap;
  float least = FLT_MAX;
  for (int trial = 0; trial <= trials; ++trial) {
    const float on = first - gap + (last - first) * (to_float(trial) / trials);
    const float bend = (outer.curvature - inner.curvature) * on;
    const float miss = squared_miss_of({apart.across + (apart.turn + bend / 2) * on, apart.along + apart.rise * on}) +
                       squared(apart.turn + bend);
    path = miss < least ? gap + on : path;
    least = minimum(least, miss);
  }
  if (!(least < squared(rough_miss))) return {};

  for (int step = 0;; ++step) {
    apart = separation_of(inner.after(path), outer.after(path - gap));
    if (step == 2) break;
    const float gauss_newton = (apart.across * apart.turn + along_weight * apart.along * apart.rise) /
                               (squared(apart.turn) + along_weight * squared(apart.rise) + damping);
    path = minimum(maximum(path - gauss_newton, first), last);
  }
  return {squared_miss_of(apart) < squared(largest_miss), transverse(inner.position_after(path)), path, gap - path,
          apart};
}

}  // namespace driftline::tracking
