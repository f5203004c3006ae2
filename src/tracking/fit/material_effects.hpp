#pragma once

// What material does to a pion. Multiple scattering is Highland's (Nucl. Instrum. Meth. 129 (1975) 497): the angle in
// one plane has the variance (E / beta p)^2 x / X0, with the logarithm in E taken for a typical layer. The mean energy
// loss is proportional to x / X0 and to 1 / beta^2. A module is thin, and a gap is filled evenly.
// docs/lst-derivations.md#material

#include "tracking/fit/track_state.hpp"

namespace driftline::tracking {

/// What the fit knows beside its measurements. No search cut belongs here.
struct FitModel {
  float energy_loss;    ///< In GeV per radiation length.
  float central_field;  ///< As Field::axial.
  bool field_varies;
};

/// For one track, per radiation length at eta = 0: an inclined track meets p / pT times as much.
template <class F>
struct MaterialEffects {
  F kink;  ///< The variance of the azimuth. That of eta is the same.
  F loss;  ///< The change of q/p.
};

template <class F>
DRIFTLINE_RULE MaterialEffects<F> material_effects_on(const F& charge_over_p, const F& secant, const FitModel& model) {
  constexpr float highland_gev = 0.0118F;  // Derived: 13.6 MeV (1 + 0.038 ln 0.03).
  constexpr float pion_mass = 0.13957F;
  const F per_beta_squared = 1.0F + squared(pion_mass * charge_over_p);
  const F per_beta = 0.5F + 0.5F * per_beta_squared;  // Derived: to first order.
  const F both = per_beta_squared * secant;
  return {squared(highland_gev * charge_over_p * secant) * both,
          model.energy_loss * charge_over_p * magnitude(charge_over_p) * per_beta * both};
}

template <class F>
DRIFTLINE_RULE MaterialEffects<F> material_effects_on(const TrackState<F>& track, const FitModel& model) {
  return material_effects_on(track.charge_over_p(), track.secant(), model);
}

/// Crosses a thin layer. `material` is its thickness over |direction . normal|, and negative on the way inwards.
template <class F>
DRIFTLINE_RULE void cross_layer(TrackState<F>& track, const F& material, const MaterialEffects<F>& effects) {
  constexpr float straggling = 0.5F;  // Tuned: the spread of the loss, over its mean.
  using T = TrackState<F>;
  const F kink = effects.kink * magnitude(material);
  const F loss = effects.loss * material;
  track.add_noise(T::azimuth, T::azimuth, kink);
  track.add_noise(T::dip, T::dip, kink * squared(track.secant()));
  track.add_noise(T::qop, T::qop, squared(straggling * loss));
  track.add_to_qop(loss);
}

/// What the material of a gap has done to a track that has just come `path` through it.
template <class F>
DRIFTLINE_RULE void leave_gap(TrackState<F>& track, const F& path, const F& density,
                              const MaterialEffects<F>& effects) {
  using T = TrackState<F>;
  const F material = density * path;
  cross_layer(track, material, effects);
  // Derived: the first two moments of a lever arm that is spread evenly over the path.
  const F correlation = effects.kink * magnitude(material) * (0.5F * path);
  const F shift = correlation * path * (2.0F / 3);
  const F steepness = squared(track.secant());
  track.add_noise(T::offset, T::azimuth, correlation);
  track.add_noise(T::offset, T::offset, shift);
  track.add_noise(T::height, T::dip, correlation * steepness);
  track.add_noise(T::height, T::height, shift * steepness);
}

/// Takes a track from where the field is `here` to near `target`, where it is `there`, through a gap of that `density`.
/// path_of(helix) gives the path, which it returns.
template <class F, class PathOf>
DRIFTLINE_RULE F cross_gap(TrackState<F>& track, const Field<F>& here, const Vector3<F>& target, const Field<F>& there,
                           const F& density, const MaterialEffects<F>& effects, const FitModel& model, PathOf path_of) {
  Bending<F> bending{here.axial, F(0.0F), F(0.0F)};
  if (model.field_varies) {
    bending = bending_of<F>(track, track.charge_over_p() * track.secant(), here, target, there);
    track.bend_in(bending.early);
  }
  const F path = path_of(track);
  track.propagate(path);
  if (model.field_varies) track.make_up_for(bending, path);
  leave_gap(track, path, density, effects);
  return path;
}

/// Ends a step at a plane that the track crosses near `point`.
template <class F>
struct ToPlane {
  const Vector3<F>& point;
  const Vector3<F>& normal;

  DRIFTLINE_RULE F operator()(const Helix<F>& track) const { return track.path_to_plane(point, normal); }
};

/// Ends it after a path that is known.
template <class F>
struct AfterPath {
  const F& path;

  DRIFTLINE_RULE F operator()(const Helix<F>& /*track*/) const { return path; }
};

/// Ends it at the closest approach to `point`.
template <class F>
struct PastPoint {
  const Vector3<F>& point;

  DRIFTLINE_RULE F operator()(const Helix<F>& track) const { return track.path_past(point); }
};

}  // namespace driftline::tracking
