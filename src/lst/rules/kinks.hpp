#pragma once

// A candidate without a seed may be the rest of one with a seed, beyond a kink. Each is joined at most once, the
// likeliest pair first. docs/lst-derivations.md#kinks

#include "lst/rules/claims.hpp"
#include "lst/rules/hit.hpp"

namespace driftline::lst {

inline constexpr int max_kinks_per_track = 4;

/// Within which the two parts differ at the beam line. A change of curvature turns the outer one's azimuth there.
DRIFTLINE_RULE Direction kink_window_of(const TrackRow& outer) {
  constexpr float largest_angle = 0.35F;  // Tuned.
  return {largest_angle, largest_angle + magnitude(outer.fit.curvature) * transverse(outer.loose_end.position)};
}

DRIFTLINE_RULE Kink kink_of(const EventColumns& event, const Contender& inner, TrackId outer) {
  return kink_between(row_of(event, inner).loose_end, event.tracks[outer].loose_end);
}

DRIFTLINE_RULE float cost_of(const Kink& kink) {
  return squared_miss_of(kink.separation) + squared(kink.separation.turn) + squared(kink.separation.rise);
}

/// The inner part gives up its hits from where the outer part starts.
DRIFTLINE_RULE KinkRow kink_row_of(const EventColumns& event, const Contender& inner, TrackId outer) {
  constexpr float same_module = 0.5F;  // Margin, in cm: more than a module's two sensors are apart.
  const Helix<float>& start = event.tracks[outer].loose_end;
  KinkRow row{inner, outer, kink_of(event, inner, outer), 0, event.tracks[outer].hit_count};
  for (const StubList stubs(event, inner); row.inner_modules < stubs.size(); ++row.inner_modules) {
    const Stub& stub = stubs[row.inner_modules];
    bool is_before = dot(measurement_of(event, stub).position - start.position, start.direction) < -same_module;
    for (const Stub& later : event.track_hits[outer]) is_before = is_before && later.module != stub.module;
    if (!is_before) break;
    row.hit_count += stub.hits[0].exists() && stub.hits[1].exists() ? 2 : 1;
  }
  return row;
}

/// The momentum at a right angle to the track that the kink takes, in GeV.
DRIFTLINE_RULE float kick_of(const EventColumns& event, const KinkRow& row) {
  constexpr float least_curvature = 1e-5F;  // Margin: against a division by zero.
  const Separation<float>& apart = row.kink.separation;
  return square_root(squared(apart.turn) + squared(apart.rise)) * event.pt_per_radius /
         (magnitude(event.tracks[row.outer].fit.curvature) + least_curvature);
}

/// Without a network: the parts meet, and the particle keeps its momentum as in an elastic scatter, or its direction as
/// in bremsstrahlung.
DRIFTLINE_RULE void judge_plainly(const EventColumns& event, KinkRow& row) {
  constexpr float largest_miss = 0.1F;           // Tuned: in cm,
  constexpr float largest_kick = 0.2F;           // in GeV,
  constexpr float largest_photon_kick = 0.015F;  // and in GeV.
  constexpr float sigmas = 3;
  const Fit<float>& inner = row_of(event, row.inner).fit;
  const Fit<float>& outer = event.tracks[row.outer].fit;
  const float gain = outer.curvature - inner.curvature;
  row.score =
      1 - squared_miss_of(row.kink.separation) / squared(largest_miss) - squared(kick_of(event, row) / largest_kick);
  row.passed = row.score >= 0 && ((gain * inner.curvature > 0 && kick_of(event, row) < largest_photon_kick) ||
                                  agree(gain, inner.curvature_variance + outer.curvature_variance, sigmas));
}

DRIFTLINE_RULE void give_score(const EventColumns& event, KinkRow& row, float score) {
  row.score = score;
  row.passed = score >= event.thresholds_of(NetworkRole::kink).loose.at(eta_of(event.tracks[row.outer].fit.cot));
}

/// Calls visit(stub) from the inside out.
template <class Visit>
DRIFTLINE_RULE void for_each_stub(const EventColumns& event, const KinkRow& row, Visit visit) {
  const StubList inner(event, row.inner);
  for (int index = 0; index < row.inner_modules; ++index) visit(inner[index]);
  for (const Stub& stub : event.track_hits[row.outer]) visit(stub);
}

}  // namespace driftline::lst
