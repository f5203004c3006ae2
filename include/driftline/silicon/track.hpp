#pragma once

#include <array>
#include <cstdint>

namespace driftline::silicon {

/// A fitted track at its closest approach to the beam line, in ACTS's conventions.
struct Track {
  float d0;  ///< In mm. Positive if the track has the beam line on its right.
  float z0;
  float phi;
  float theta;
  float qop;  ///< In 1/GeV.
  /// Of those five in that order: the lower triangle, row by row.
  std::array<float, 15> covariance;
  float pt;  ///< In GeV.
  float eta;
  float chi2;               ///< With 2 hit_count - 5 degrees of freedom.
  float score;              ///< The classifier's probability that most of its hits are one particle's.
  std::uint32_t holes;      ///< Layers without a hit between its first and its last.
  std::uint32_t first_hit;  ///< Its hits are these of Result::hits, in the order in which it crosses their layers.
  std::uint32_t hit_count;

  friend bool operator==(const Track&, const Track&) = default;
};

}  // namespace driftline::silicon
