#pragma once

// An extended Kalman filter in the gain-matrix form (Fruehwirth, Nucl. Instrum. Meth. A 262 (1987) 444), with the usual
// symbols: covariance C, Jacobian F, measurement matrix H, noise V and gain K. The state is a small correction to a
// helix, in the frame that moves with it. Measurements are taken one number at a time, so nothing is inverted.
// docs/lst-derivations.md#the-filter

#include <cfloat>

#include "tracking/fit/bending.hpp"

namespace driftline::tracking {

/// Of an element of a symmetric matrix, in its lower triangle.
DRIFTLINE_RULE constexpr int triangle_place(int i, int j) { return i < j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j; }

/// How a measurement compares with its prediction.
template <class F>
struct Innovation {
  F chi2;
  F variance;  ///< V + H C H^T
};

template <class F>
class TrackState : public Helix<F> {
 public:
  /// To the left of the helix, in its azimuth, in q/p, in z, and in cot.
  enum Parameter : int { offset, azimuth, qop, height, dip, parameter_count };  // NOLINT(performance-enum-size)

  using Helix<F>::position;
  using Helix<F>::direction;
  using Helix<F>::curvature;

  TrackState() = default;
  /// Without errors. `axial_field` is the one in which the helix has its curvature.
  DRIFTLINE_RULE TrackState(const Helix<F>& helix, const F& axial_field)
      : Helix<F>(helix), field_(axial_field), secant_(square_root(1.0F + squared(helix.direction.z))) {
    charge_over_p_ = curvature / curvature_per_qop();
    DRIFTLINE_UNROLL
    for (F& element : covariance_) element = F(0.0F);
    DRIFTLINE_UNROLL
    for (F& element : correction_) element = F(0.0F);
  }

  /// Knows only that the helix is roughly right, or with a `width` under 1 that it is nearly so.
  DRIFTLINE_RULE static TrackState near(const Helix<F>& helix, const F& axial_field, float width = 1) {
    // Margins: far above any error of the result. Larger ones would cost single precision its accuracy.
    constexpr float offset_error = 1;
    constexpr float azimuth_error = 0.1F;
    constexpr float curvature_error = 0.005F;
    constexpr float height_error = 5;
    constexpr float dip_error = 0.3F;
    TrackState track(helix, axial_field);
    const F steepness = squared(track.secant());
    track.covariance(offset, offset) = F(squared(width * width * offset_error));
    track.covariance(azimuth, azimuth) = F(squared(width * azimuth_error));
    track.covariance(qop, qop) = squared(width * curvature_error / track.curvature_per_qop());
    track.covariance(height, height) = squared(width * width * height_error) * steepness;
    track.covariance(dip, dip) = squared(width * dip_error) * steepness;
    return track;
  }

  /// In 1/GeV.
  [[nodiscard]] DRIFTLINE_RULE const F& charge_over_p() const { return charge_over_p_; }
  /// p over pT.
  [[nodiscard]] DRIFTLINE_RULE const F& secant() const { return secant_; }
  [[nodiscard]] DRIFTLINE_RULE F curvature_per_qop() const { return -secant_ * field_; }
  [[nodiscard]] DRIFTLINE_RULE F curvature_per_dip() const { return curvature * direction.z / squared(secant_); }

  DRIFTLINE_RULE F& covariance(int i, int j) { return covariance_[triangle_place(i, j)]; }
  [[nodiscard]] DRIFTLINE_RULE const F& covariance(int i, int j) const { return covariance_[triangle_place(i, j)]; }
  DRIFTLINE_RULE void add_noise(int i, int j, const F& noise) { covariance(i, j) = covariance(i, j) + noise; }

  /// H C H^T, where H has `a` for parameter I and `b` for parameter J.
  template <int I, int J>
  [[nodiscard]] DRIFTLINE_RULE F variance(const F& a, const F& b) const {
    return magnitude(a * a * covariance(I, I) + 2.0F * a * b * covariance(I, J) + b * b * covariance(J, J));
  }

  DRIFTLINE_RULE void inflate(float factor) { inflate_each(F(factor)); }
  DRIFTLINE_RULE void inflate_each(const F& factor) {
    for (F& element : covariance_) element = element * factor;
  }

  DRIFTLINE_RULE void add_to_qop(const F& change) {
    charge_over_p_ = charge_over_p_ + change;
    curvature = charge_over_p_ * curvature_per_qop();
  }

  /// Takes the curvature that it has in that field.
  DRIFTLINE_RULE void bend_in(const F& axial_field) {
    field_ = axial_field;
    curvature = charge_over_p_ * curvature_per_qop();
  }

  /// C becomes F C F^T, with F as a product of shears, so that no second matrix is needed.
  DRIFTLINE_RULE void propagate(const F& path) {
    const Arc<F> arc = this->arc_of(path);
    const F per_qop = curvature_per_qop();
    const F per_dip = curvature_per_dip();
    // A track on the inside of the curve has a shorter way, and so rises less.
    const F cot = direction.z;
    const F rise_per_curvature = -cot * this->lag_after(path);
    shear(height, dip, path + rise_per_curvature * per_dip);
    shear(height, offset, -cot * arc.sine);
    shear(height, azimuth, -cot * arc.aside);
    shear(height, qop, rise_per_curvature * per_qop);
    // Offset and azimuth rotate into each other.
    const F half = arc.ahead / (1.0F + arc.cosine);
    shear(offset, azimuth, half);
    shear(azimuth, offset, -curvature * arc.sine);
    shear(azimuth, qop, arc.ahead * per_qop);
    shear(azimuth, dip, arc.ahead * per_dip);
    shear(offset, azimuth, half);
    position = this->end_of(arc, path);
    direction = this->direction_after(arc);
  }

  /// What a field that varies adds to the helix over a step of `path`, which it has just taken.
  DRIFTLINE_RULE void make_up_for(const Bending<F>& bending, const F& path) {
    const F per_field = charge_over_p_ * secant_ * path;
    const F rise = per_field * squared(secant_) * bending.sideways;
    position.z = position.z + 0.5F * rise * path;
    turn_by(-per_field * bending.late, rise);
  }

  /// Takes in a measurement, with H as in variance(), that lies `miss` off the helix.
  /// The helix moves only at apply_correction(). Until then the correction travels with it, linearised about it.
  /// A measurement that is further off than `largest_chi2` has its error widened to give just that.
  template <int I, int J>
  DRIFTLINE_RULE Innovation<F> update(const F& a, const F& b, const F& miss, const F& v, float largest_chi2 = FLT_MAX) {
    F c_ht[parameter_count];
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) c_ht[i] = covariance(i, I) * a + covariance(i, J) * b;
    const F residual = miss - correction_[I] * a - correction_[J] * b;
    F spread = v + magnitude(c_ht[I] * a + c_ht[J] * b);
    if (largest_chi2 < FLT_MAX) spread = maximum(spread, squared(residual) * (1 / largest_chi2));
    return take_in(c_ht, residual, spread);
  }

  /// The same for an H that has all but q/p.
  DRIFTLINE_RULE Innovation<F> update(const F& of_offset, const F& of_azimuth, const F& of_height, const F& of_dip,
                                      const F& miss, const F& v) {
    F c_ht[parameter_count];
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) {
      c_ht[i] = covariance(i, offset) * of_offset + covariance(i, azimuth) * of_azimuth +
                covariance(i, height) * of_height + covariance(i, dip) * of_dip;
    }
    const F* x = correction_;
    const F predicted = x[offset] * of_offset + x[azimuth] * of_azimuth + x[height] * of_height + x[dip] * of_dip;
    const F h_c_ht =
        c_ht[offset] * of_offset + c_ht[azimuth] * of_azimuth + c_ht[height] * of_height + c_ht[dip] * of_dip;
    return take_in(c_ht, miss - predicted, v + magnitude(h_c_ht));
  }

  /// The same for any H.
  DRIFTLINE_RULE Innovation<F> update(const F (&h)[parameter_count], const F& miss, const F& v) {
    F c_ht[parameter_count];
    F predicted(0.0F);
    F h_c_ht(0.0F);
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) {
      c_ht[i] = covariance(i, 0) * h[0];
      DRIFTLINE_UNROLL
      for (int j = 1; j < parameter_count; ++j) c_ht[i] = c_ht[i] + covariance(i, j) * h[j];
      predicted = predicted + correction_[i] * h[i];
      h_c_ht = h_c_ht + c_ht[i] * h[i];
    }
    return take_in(c_ht, miss - predicted, v + magnitude(h_c_ht));
  }

  DRIFTLINE_RULE void apply_correction() {
    position = {position.x - correction_[offset] * direction.y, position.y + correction_[offset] * direction.x,
                position.z + correction_[height]};
    charge_over_p_ = charge_over_p_ + correction_[qop];
    turn_by(correction_[azimuth], correction_[dip]);
    DRIFTLINE_UNROLL
    for (F& element : correction_) element = F(0.0F);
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

 private:
  DRIFTLINE_RULE Innovation<F> take_in(const F* c_ht, const F& residual, const F& spread) {
    const F weight = 1.0F / spread;
    DRIFTLINE_UNROLL
    for (int i = 0; i < parameter_count; ++i) {
      const F k = c_ht[i] * weight;
      correction_[i] = correction_[i] + k * residual;
      DRIFTLINE_UNROLL
      for (int j = 0; j <= i; ++j) covariance(i, j) = covariance(i, j) - k * c_ht[j];
    }
    return {residual * residual * weight, spread};
  }

  /// For a small angle.
  DRIFTLINE_RULE void turn_by(const F& angle, const F& in_cot) {
    const F x = direction.x - angle * direction.y;
    const F y = direction.y + angle * direction.x;
    const F scale = 1.0F / square_root(x * x + y * y);
    direction = {x * scale, y * scale, direction.z + in_cot};
    secant_ = square_root(1.0F + squared(direction.z));
    curvature = charge_over_p_ * curvature_per_qop();
  }

  F charge_over_p_;
  F field_;
  F secant_;
  F covariance_[parameter_count * (parameter_count + 1) / 2];
  F correction_[parameter_count];
};

}  // namespace driftline::tracking
