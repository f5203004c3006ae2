#pragma once

// An extended Kalman filter in the gain-matrix form (Fruehwirth, Nucl. Instrum. Meth. A 262 (1987) 444), with the usual
// symbols: covariance C, Jacobian F, measurement matrix H, noise V and gain K. The state is a small correction to a
// helix, in the frame that moves with it. Measurements are taken one number at a time, so nothing is inverted.
// docs/lst-derivations.md#the-filter

#include "tracking/fit/helix.hpp"

namespace driftline::tracking {

template <class F>
class TrackState : public Helix<F> {
 public:
  /// To the left of the helix, in its azimuth, in its curvature, in z, and in cot.
  enum Parameter : int { offset, azimuth, bend, height, dip, parameter_count };  // NOLINT(performance-enum-size)

  using Helix<F>::position;
  using Helix<F>::direction;
  using Helix<F>::curvature;

  TrackState() = default;
  /// Without errors.
  DRIFTLINE_RULE explicit TrackState(const Helix<F>& helix) : Helix<F>(helix) {
    DRIFTLINE_UNROLL
    for (F& element : covariance_) element = F(0.0F);
    DRIFTLINE_UNROLL
    for (F& element : correction_) element = F(0.0F);
  }

  /// Knows only that the helix is roughly right.
  DRIFTLINE_RULE static TrackState near(const Helix<F>& helix) {
    // Margins: far above any error of the result. Larger ones would cost single precision its accuracy.
    constexpr float offset_error = 1;
    constexpr float azimuth_error = 0.1F;
    constexpr float bend_error = 0.005F;
    constexpr float height_error = 5;
    constexpr float dip_error = 0.3F;
    TrackState track(helix);
    const F steepness = 1.0F + squared(helix.direction.z);
    track.covariance(offset, offset) = F(squared(offset_error));
    track.covariance(azimuth, azimuth) = F(squared(azimuth_error));
    track.covariance(bend, bend) = F(squared(bend_error));
    track.covariance(height, height) = squared(height_error) * steepness;
    track.covariance(dip, dip) = squared(dip_error) * steepness;
    return track;
  }

  DRIFTLINE_RULE F& covariance(int i, int j) { return covariance_[place_of(i, j)]; }
  [[nodiscard]] DRIFTLINE_RULE const F& covariance(int i, int j) const { return covariance_[place_of(i, j)]; }

  /// H C H^T, where H has `a` for parameter I and `b` for parameter J.
  template <int I, int J>
  [[nodiscard]] DRIFTLINE_RULE F variance(const F& a, const F& b) const {
    return magnitude(a * a * covariance(I, I) + 2.0F * a * b * covariance(I, J) + b * b * covariance(J, J));
  }

  DRIFTLINE_RULE void inflate(float factor) {
    for (F& element : covariance_) element = element * factor;
  }

  /// Scatters by an azimuth of variance `kink`, and as much in eta.
  DRIFTLINE_RULE void scatter(const F& kink) {
    covariance(azimuth, azimuth) = covariance(azimuth, azimuth) + kink;
    covariance(dip, dip) = covariance(dip, dip) + kink * (1.0F + squared(direction.z));
  }

  /// C becomes F C F^T, with F as a product of shears, so that no second matrix is needed.
  DRIFTLINE_RULE void propagate(const F& path) {
    const Arc<F> arc = this->arc_of(path);
    // A track on the inside of the curve has a shorter way, and so rises less.
    const F cot = direction.z;
    shear(height, dip, path);
    shear(height, offset, -cot * arc.sine);
    shear(height, azimuth, -cot * arc.aside);
    // Offset and azimuth rotate into each other.
    const F half = arc.ahead / (1.0F + arc.cosine);
    shear(offset, azimuth, half);
    shear(azimuth, offset, -curvature * arc.sine);
    shear(azimuth, bend, arc.ahead);
    shear(offset, azimuth, half);
    position = this->end_of(arc, path);
    direction = this->direction_after(arc);
  }

  /// Takes in a measurement, with H as in variance(), that lies `miss` off the helix. Returns its chi-square.
  /// The helix moves only at apply_correction(). Until then the correction travels with it, linearised about it.
  template <int I, int J>
  DRIFTLINE_RULE F update(const F& a, const F& b, const F& miss, const F& v) {
    F c_ht[parameter_count];
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) c_ht[i] = covariance(i, I) * a + covariance(i, J) * b;
    const F weight = 1.0F / (v + magnitude(c_ht[I] * a + c_ht[J] * b));
    const F residual = miss - correction_[I] * a - correction_[J] * b;
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) {
      const F k = c_ht[i] * weight;
      correction_[i] = correction_[i] + k * residual;
      DRIFTLINE_UNROLL
      for (int j = 0; j <= i; ++j) covariance(i, j) = covariance(i, j) - k * c_ht[j];
    }
    return residual * residual * weight;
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

  /// Parameter `to` gains `factor` times parameter `from`.
  DRIFTLINE_RULE void shear(int to, int from, const F& factor) {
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

}  // namespace driftline::tracking
