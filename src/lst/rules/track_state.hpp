#pragma once

#include "lst/rules/measurement.hpp"

namespace driftline::lst {

/// A Kalman filter's state on a helix. Errors are kept in the frame that moves with the track.
template <class F>
class TrackState {
 public:
  enum Parameter : int { offset, azimuth, bend, height, dip, parameter_count };  // NOLINT(performance-enum-size)

  Vector3<F> position;
  Vector3<F> direction;  ///< Of unit transverse length, so its z is cot.
  F curvature;

  DRIFTLINE_RULE F& covariance(int i, int j) { return covariance_[place_of(i, j)]; }
  [[nodiscard]] DRIFTLINE_RULE const F& covariance(int i, int j) const { return covariance_[place_of(i, j)]; }

  /// Of `a` times parameter I plus `b` times parameter J.
  template <int I, int J>
  [[nodiscard]] DRIFTLINE_RULE F variance(const F& a, const F& b) const {
    return magnitude(a * a * covariance(I, I) + 2.0F * a * b * covariance(I, J) + b * b * covariance(J, J));
  }

  DRIFTLINE_RULE void inflate(float factor) {
    for (F& element : covariance_) element = element * factor;
  }

  /// Forgets all but that the state is roughly right. Larger errors would cost single precision its accuracy.
  DRIFTLINE_RULE void reset_covariance() {
    DRIFTLINE_UNROLL
    for (F& element : covariance_) element = F(0.0F);
    DRIFTLINE_UNROLL
    for (F& element : correction_) element = F(0.0F);
    const F steepness = 1.0F + squared(direction.z);
    covariance(offset, offset) = F(1.0F);
    covariance(azimuth, azimuth) = F(squared(0.1F));
    covariance(bend, bend) = F(squared(0.005F));
    covariance(height, height) = squared(5.0F) * steepness;
    covariance(dip, dip) = squared(0.3F) * steepness;
  }

  /// The left of the track, in the transverse plane.
  [[nodiscard]] DRIFTLINE_RULE F leftwards(const Vector3<F>& vector) const {
    return vector.y * direction.x - vector.x * direction.y;
  }
  [[nodiscard]] DRIFTLINE_RULE F forwards(const Vector3<F>& vector) const {
    return vector.x * direction.x + vector.y * direction.y;
  }

  /// The transverse path to the closest approach to `point`.
  [[nodiscard]] DRIFTLINE_RULE F path_past(const Vector3<F>& point) const {
    const Vector3<F> step = point - position;
    const F safe = where(magnitude(curvature) < 1e-8F, F(1e-8F), curvature);
    return angle_of(1.0F - safe * leftwards(step), safe * forwards(step)) / safe;
  }

  /// The transverse path to a plane that the track crosses near `point`.
  [[nodiscard]] DRIFTLINE_RULE F path_to_plane(const Vector3<F>& point, const Vector3<F>& normal) const {
    const F ahead = forwards(point - position);
    const F path = ahead * arc_stretch(curvature * ahead);
    const Arc arc = arc_of(path);
    return path + dot(point - end_of(arc, path), normal) / dot(direction_after(arc), normal);
  }

  /// The transverse path to the nearer crossing of a cylinder around the beam line. NaN if there is none.
  [[nodiscard]] DRIFTLINE_RULE F path_to_radius(float radius) const {
    // A quadratic in the tangent of half the turn, written so that it stays finite for a straight track.
    const F gain = radius * radius - squared(position.x) - squared(position.y);
    const F lead = 1.0F + curvature * leftwards(position) - 0.25F * gain * squared(curvature);
    const F tangent = gain / (forwards(position) + square_root(squared(forwards(position)) + lead * gain));
    const F half_turn = squared(0.5F * curvature * tangent);
    return tangent * (15.0F + 4.0F * half_turn) / (15.0F + 9.0F * half_turn);
  }

  [[nodiscard]] DRIFTLINE_RULE Vector3<F> position_after(const F& path) const { return end_of(arc_of(path), path); }

  /// Scatters by an azimuth of variance `kink`, and as much in eta.
  DRIFTLINE_RULE void scatter(const F& kink) {
    covariance(azimuth, azimuth) = covariance(azimuth, azimuth) + kink;
    covariance(dip, dip) = covariance(dip, dip) + kink * (1.0F + squared(direction.z));
  }

  DRIFTLINE_RULE void propagate(const F& path) {
    const Arc arc = arc_of(path);
    // A track on the inside of the curve has a shorter way, and so rises less.
    const F cot = direction.z;
    add_multiple(height, dip, path);
    add_multiple(height, offset, -cot * arc.sine);
    add_multiple(height, azimuth, -cot * arc.aside);
    // Offset and azimuth rotate into each other. As three shears that needs no second matrix.
    const F half = arc.ahead / (1.0F + arc.cosine);
    add_multiple(offset, azimuth, half);
    add_multiple(azimuth, offset, -curvature * arc.sine);
    add_multiple(azimuth, bend, arc.ahead);
    add_multiple(offset, azimuth, half);
    position = end_of(arc, path);
    direction = direction_after(arc);
  }

  /// Takes in a measurement of `a` times parameter I plus `b` times parameter J. Returns its chi-square.
  /// The helix moves only at apply_correction(). Until then the correction travels with it, linearised about it.
  template <int I, int J>
  DRIFTLINE_RULE F update(const F& a, const F& b, const F& residual, const F& variance) {
    F c_ht[parameter_count];
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) c_ht[i] = covariance(i, I) * a + covariance(i, J) * b;
    const F weight = 1.0F / (variance + magnitude(c_ht[I] * a + c_ht[J] * b));
    const F left = residual - correction_[I] * a - correction_[J] * b;
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) {
      const F gain = c_ht[i] * weight;
      correction_[i] = correction_[i] + gain * left;
      DRIFTLINE_UNROLL
      for (int j = 0; j <= i; ++j) covariance(i, j) = covariance(i, j) - gain * c_ht[j];
    }
    return left * left * weight;
  }

  DRIFTLINE_RULE void apply_correction() {
    position = {position.x - correction_[offset] * direction.y, position.y + correction_[offset] * direction.x,
                position.z + correction_[height]};
    const F x = direction.x - correction_[azimuth] * direction.y;
    const F y = direction.y + correction_[azimuth] * direction.x;
    const F scale = 1.0F / square_root(x * x + y * y);
    direction = {x * scale, y * scale, direction.z + correction_[dip]};
    curvature = curvature + correction_[bend];
    DRIFTLINE_UNROLL
    for (F& element : correction_) element = F(0.0F);
  }

 private:
  DRIFTLINE_RULE static constexpr int place_of(int i, int j) {
    return i < j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j;
  }

  struct Arc {
    F ahead;
    F aside;
    F sine;
    F cosine;
  };

  /// Series in the turning angle, good to 1e-5 over a quarter turn, that stay finite for a straight track.
  [[nodiscard]] DRIFTLINE_RULE Arc arc_of(const F& path) const {
    const F turn = curvature * path;
    const F t2 = turn * turn;
    const F ahead = path * (1.0F - t2 * (1.0F / 6 - t2 * (1.0F / 120 - t2 * (1.0F / 5040 - t2 * (1.0F / 362880)))));
    const F aside = path * turn * (0.5F - t2 * (1.0F / 24 - t2 * (1.0F / 720 - t2 * (1.0F / 40320))));
    return {ahead, aside, curvature * ahead, 1.0F - curvature * aside};
  }
  [[nodiscard]] DRIFTLINE_RULE Vector3<F> end_of(const Arc& arc, const F& path) const {
    return {position.x + arc.ahead * direction.x - arc.aside * direction.y,
            position.y + arc.ahead * direction.y + arc.aside * direction.x, position.z + path * direction.z};
  }
  [[nodiscard]] DRIFTLINE_RULE Vector3<F> direction_after(const Arc& arc) const {
    return {arc.cosine * direction.x - arc.sine * direction.y, arc.cosine * direction.y + arc.sine * direction.x,
            direction.z};
  }

  /// Parameter `to` gains `factor` times parameter `from`.
  DRIFTLINE_RULE void add_multiple(int to, int from, const F& factor) {
    correction_[to] = correction_[to] + factor * correction_[from];
    const F before = covariance(to, from);
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) {
      if (i != to) covariance(to, i) = covariance(to, i) + factor * covariance(from, i);
    }
    covariance(to, to) = covariance(to, to) + factor * (before + covariance(to, from));
  }

  F covariance_[parameter_count * (parameter_count + 1) / 2];
  F correction_[parameter_count];
};

}  // namespace driftline::lst
