#pragma once

// A hadron that scatters off a nucleus leaves two helices that cross, and an electron that radiates leaves two that
// touch. Either way the kink is where they come closest. docs/lst-derivations.md#kinks

#include <cfloat>

#include "tracking/fit/helix.hpp"

namespace driftline::tracking {

/// How the outer helix lies against the inner one, abreast of a point of that.
template <class F>
struct Separation {
  F across;
  F along;  ///< At a right angle to the track.
  F turn;   ///< The slopes of these two, per transverse path.
  F rise;
};

struct Kink {
  bool exists;
  float radius;
  float path_before;  ///< From the inner part's end,
  float path_after;   ///< and on to the outer part's start. Either may be negative.
  Separation<float> separation;
};

template <class F>
DRIFTLINE_RULE Separation<F> separation_of(const Helix<F>& inner, const Helix<F>& outer) {
  constexpr float least_cosine = 0.1F;  // Margin: against a division by zero.
  const Vector3<F> step = outer.position - inner.position;
  const F ahead = inner.forwards(step);
  const F turn = inner.leftwards(outer.direction) / maximum(inner.forwards(outer.direction), F(least_cosine));
  const F per_secant = 1.0F / square_root(1.0F + squared(inner.direction.z));
  return {inner.leftwards(step) - turn * ahead, (step.z - outer.direction.z * ahead) * per_secant, turn,
          (outer.direction.z - inner.direction.z) * per_secant};
}

/// Tuned: what a miss along the strips counts for, in a squared distance.
inline constexpr float along_weight = 0.25F;

template <class F>
DRIFTLINE_RULE F squared_miss_of(const Separation<F>& apart) {
  return squared(apart.across) + along_weight * squared(apart.along);
}

/// All are paths from the inner part's end.
template <class F>
struct RoughKink {
  MaskOf<F> exists;
  F path;
  F gap;    ///< To the outer part's start.
  F first;  ///< The kink lies between these two.
  F last;
};

/// With the helices' separation as a parabola and a line. `inner` is at its last hit, and `outer` at its first.
template <class F>
DRIFTLINE_RULE RoughKink<F> rough_kink_between(const Helix<F>& inner, const Helix<F>& outer) {
  constexpr float longest_gap = 80;   // Margins: in cm,
  constexpr float largest_turn = 1;   // and in radians, within which the helix's series hold.
  constexpr float inner_overlap = 8;  // Tuned, in cm: either part may have taken a hit beyond the kink.
  constexpr float outer_overlap = 5;
  constexpr float largest_miss = 3;  // Tuned, in cm.
  constexpr int trials = 12;
  const F gap = inner.path_past(outer.position);
  const auto is_in_reach = magnitude(gap) < longest_gap && magnitude(gap * inner.curvature) < largest_turn &&
                           magnitude(gap * outer.curvature) < largest_turn;
  if (!any(is_in_reach)) return {is_in_reach, gap, gap, gap, gap};
  const F first = minimum(gap, F(0.0F)) - inner_overlap;
  const F last = maximum(gap, F(0.0F)) + outer_overlap;
  const Separation<F> apart = separation_of(inner.after(gap), outer);
  F path = gap;
  F least(FLT_MAX);
  for (int trial = 0; trial <= trials; ++trial) {
    const F on = first - gap + (last - first) * (to_float(trial) / trials);
    const F bend = (outer.curvature - inner.curvature) * on;
    const F miss = squared(apart.across + (apart.turn + 0.5F * bend) * on) +
                   along_weight * squared(apart.along + apart.rise * on) + squared(apart.turn + bend);
    path = where(miss < least, gap + on, path);
    least = where(miss < least, miss, least);
  }
  return {is_in_reach && least < squared(largest_miss), path, gap, first, last};
}

DRIFTLINE_RULE Kink kink_between(const Helix<float>& inner, const Helix<float>& outer) {
  constexpr float largest_miss = 1;  // Tuned, in cm.
  constexpr float damping = 1e-4F;   // Margin: helices that touch have no angle to steer by.
  auto [exists, path, gap, first, last] = rough_kink_between(inner, outer);
  if (!exists) return {};
  Separation<float> apart{};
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
