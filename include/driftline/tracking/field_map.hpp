#pragma once

#include <cstddef>
#include <span>
#include <string>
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
  /// Messages call it by its `name`.
  explicit FieldMap(std::vector<FieldPoint> points, std::string name = "the field map");

  /// Linear between the points in both r and z. Beyond an edge it is as at that edge.
  [[nodiscard]] FieldPoint at(float r, float z) const;
  /// By r and then z.
  [[nodiscard]] std::span<const FieldPoint> points() const { return points_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::vector<FieldPoint> points_;
  std::vector<float> radii_;
  std::vector<float> heights_;
};

}  // namespace driftline::tracking
