#pragma once

// The two-filter smoother (Fraser and Potter, IEEE Trans. Autom. Control 14 (1969) 387): what the hits on one side of a
// layer predict is a measurement of what those on the other side predict. With its covariance as L D L^T, the rows of
// the inverse of L are five independent measurements, so again nothing is inverted.

#include "tracking/fit/track_state.hpp"

namespace driftline::tracking {

/// Returns the chi-square between them. The two must be abreast of each other, and share no hit.
template <class F>
DRIFTLINE_RULE F combine(TrackState<F>& track, const TrackState<F>& other) {
  constexpr int count = TrackState<F>::parameter_count;
  constexpr float least_share = 1e-5F;  // Margin: what single precision can tell of a variance.
  const Vector3<F> shift = other.position - track.position;
  F miss[count] = {track.leftwards(shift), track.leftwards(other.direction),
                   other.charge_over_p() - track.charge_over_p(), shift.z, other.direction.z - track.direction.z};
  F h[count][count];
  F rest[count][count];
  DRIFTLINE_UNROLL
  for (int i = 0; i < count; ++i) {
    DRIFTLINE_UNROLL
    for (int j = 0; j < count; ++j) {
      h[i][j] = F(i == j ? 1.0F : 0.0F);
      rest[i][j] = other.covariance(i, j);
    }
  }
  F chi2(0.0F);
  DRIFTLINE_UNROLL
  for (int row = 0; row < count; ++row) {
    const F least = least_share * magnitude(other.covariance(row, row));
    const F variance = where(rest[row][row] > least, rest[row][row], least);
    chi2 = chi2 + track.update(h[row], miss[row], variance).chi2;
    const F weight = 1.0F / variance;
    DRIFTLINE_UNROLL
    for (int i = row + 1; i < count; ++i) {
      const F factor = rest[i][row] * weight;
      miss[i] = miss[i] - factor * miss[row];
      DRIFTLINE_UNROLL
      for (int j = 0; j <= row; ++j) h[i][j] = h[i][j] - factor * h[row][j];
      DRIFTLINE_UNROLL
      for (int j = row + 1; j <= i; ++j) rest[i][j] = rest[i][j] - factor * rest[j][row];
    }
  }
  track.apply_correction();
  return chi2;
}

}  // namespace driftline::tracking
