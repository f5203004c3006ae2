#pragma once

// A track in a uniform field along z: a circle in the transverse plane, on which z is linear in the transverse path.
// Every formula stays finite for a straight track, and holds for up to about a quarter turn.
// docs/lst-derivations.md#the-helix

#include "tracking/vector.hpp"

namespace driftline::tracking {

/// A step along the circle, in the axes of its start.
template <class F>
struct Arc {
  F ahead;  ///< sin(turn) / curvature
  F aside;  ///< (1 - cos(turn)) / curvature
  F sine;
  F cosine;
};

template <class F>
struct Helix {
  Vector3<F> position;
  Vector3<F> direction;  ///< Of unit transverse length, so its z is cot.
  F curvature;

  /// The left of the track, in the transverse plane.
  [[nodiscard]] DRIFTLINE_RULE F leftwards(const Vector3<F>& vector) const {
    return vector.y * direction.x - vector.x * direction.y;
  }
  [[nodiscard]] DRIFTLINE_RULE F forwards(const Vector3<F>& vector) const {
    return vector.x * direction.x + vector.y * direction.y;
  }

  /// The transverse path to the closest approach to `point`.
  [[nodiscard]] DRIFTLINE_RULE F path_past(const Vector3<F>& point) const {
    constexpr float straight = 1e-8F;  // Margin, in 1/cm: against a division by zero.
    const Vector3<F> step = point - position;
    const F safe = where(magnitude(curvature) < straight, F(straight), curvature);
    return angle_of(1.0F - safe * leftwards(step), safe * forwards(step)) / safe;
  }

  /// The transverse path to a plane that the track crosses near `point`: to abreast of it, and one step of Newton's.
  [[nodiscard]] DRIFTLINE_RULE F path_to_plane(const Vector3<F>& point, const Vector3<F>& normal) const {
    const F ahead = forwards(point - position);
    const F path = ahead * arc_stretch(curvature * ahead);
    const Arc<F> arc = arc_of(path);
    return path + dot(point - end_of(arc, path), normal) / dot(direction_after(arc), normal);
  }

  /// The transverse path to the nearer crossing of a cylinder around the beam line. NaN if there is none.
  [[nodiscard]] DRIFTLINE_RULE F path_to_radius(const F& radius) const {
    // Derived: a quadratic in 2 tan(turn / 2) / curvature, and then Pade's atan(t) / t = (15 + 4 t^2) / (15 + 9 t^2).
    const F gain = radius * radius - squared(position.x) - squared(position.y);
    const F lead = 1.0F + curvature * leftwards(position) - 0.25F * gain * squared(curvature);
    const F tangent = gain / (forwards(position) + square_root(squared(forwards(position)) + lead * gain));
    const F t2 = squared(0.5F * curvature * tangent);
    return tangent * (15.0F + 4.0F * t2) / (15.0F + 9.0F * t2);
  }

  [[nodiscard]] DRIFTLINE_RULE Vector3<F> position_after(const F& path) const { return end_of(arc_of(path), path); }

  [[nodiscard]] DRIFTLINE_RULE Helix after(const F& path) const {
    const Arc<F> arc = arc_of(path);
    return {end_of(arc, path), direction_after(arc), curvature};
  }

  [[nodiscard]] DRIFTLINE_RULE Arc<F> arc_of(const F& path) const {
    // Derived: Taylor's series of the sine and cosine, good to 1e-5 over a quarter turn.
    const F turn = curvature * path;
    const F t2 = turn * turn;
    const F ahead = path * (1.0F - t2 * (1.0F / 6 - t2 * (1.0F / 120 - t2 * (1.0F / 5040 - t2 * (1.0F / 362880)))));
    const F aside = path * turn * (0.5F - t2 * (1.0F / 24 - t2 * (1.0F / 720 - t2 * (1.0F / 40320))));
    return {ahead, aside, curvature * ahead, 1.0F - curvature * aside};
  }
  /// (turn - sin(turn)) / curvature^2: by how much a change of the curvature shortens the way.
  [[nodiscard]] DRIFTLINE_RULE F lag_after(const F& path) const {
    const F turn = curvature * path;
    return turn * squared(path) * (1.0F / 6 - squared(turn) * (1.0F / 120));  // Derived: Taylor's series.
  }
  [[nodiscard]] DRIFTLINE_RULE Vector3<F> end_of(const Arc<F>& arc, const F& path) const {
    return {position.x + arc.ahead * direction.x - arc.aside * direction.y,
            position.y + arc.ahead * direction.y + arc.aside * direction.x, position.z + path * direction.z};
  }
  [[nodiscard]] DRIFTLINE_RULE Vector3<F> direction_after(const Arc<F>& arc) const {
    return {arc.cosine * direction.x - arc.sine * direction.y, arc.cosine * direction.y + arc.sine * direction.x,
            direction.z};
  }
};

/// The helix through three points, at the last. The angle between the two short chords is that between the long chord
/// and the track.
template <class F>
DRIFTLINE_RULE Helix<F> helix_through(const Vector3<F>& first, const Vector3<F>& middle, const Vector3<F>& last) {
  const Vector3<F> a = middle - first;
  const Vector3<F> b = last - middle;
  const Vector3<F> whole = last - first;
  const F span = square_root(squared(whole.x) + squared(whole.y));
  const F sine = (a.x * b.y - a.y * b.x) / square_root((squared(a.x) + squared(a.y)) * (squared(b.x) + squared(b.y)));
  const F cosine = square_root(magnitude(1.0F - sine * sine));
  const F per_span = 1.0F / span;
  return {last,
          {(whole.x * cosine - whole.y * sine) * per_span, (whole.y * cosine + whole.x * sine) * per_span,
           whole.z * per_span / arc_stretch(sine)},
          2.0F * sine * per_span};
}

}  // namespace driftline::tracking
