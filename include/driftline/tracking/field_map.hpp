#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driftline::tracking {

inline constexpr std::size_t max_field_points = 10'000'000;

/// Lengths are in cm and fields in T.
struct FieldPoint {
  float r;
  float z;
  float br;
  float bz;
};

/// A field that is symmetric about the z axis, given at every pair of some radii and some z. They need not be evenly
/// spaced.
class FieldMap {
 public:
  /// The points may come in any order. Throws InputError if one is missing, repeated, not finite or above 20 T.
  explicit FieldMap(std::vector<FieldPoint> points);

  /// Linear between the points in both r and z. Beyond an edge it is as at that edge.
  [[nodiscard]] FieldPoint at(float r, float z) const;
  /// By r and then z.
  [[nodiscard]] std::span<const FieldPoint> points() const { return points_; }

 private:
  std::vector<FieldPoint> points_;
  std::vector<float> radii_;
  std::vector<float> heights_;
};

}  // namespace driftline::tracking
