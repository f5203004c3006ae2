#include "driftline/tracking/field_map.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::tracking {
namespace {

void require_sound(const FieldPoint& point, std::size_t place) {
  constexpr float strongest = 20;
  if (!std::isfinite(point.r + point.z + point.br + point.bz))
    throw InputError(std::format("point {} has a value that is not finite", place));
  if (point.r < 0) throw InputError(std::format("point {} has a negative r, {}", place, point.r));
  if (const float strength = std::hypot(point.br, point.bz); strength > strongest)
    throw InputError(
        std::format("point {} has a field of {:.4g}, over {} T; it must be in T", place, strength, strongest));
}

std::vector<float> distinct_values(std::span<const FieldPoint> points, float FieldPoint::* axis) {
  std::vector<float> values(points.size());
  std::ranges::transform(points, values.begin(), axis);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

/// The interval of `edges` that is nearest to `value`, and how far along it that lies.
std::pair<std::size_t, float> place_among(const std::vector<float>& edges, float value) {
  const std::size_t low = std::upper_bound(edges.begin() + 1, edges.end() - 1, value) - edges.begin() - 1;
  return {low, std::clamp((value - edges[low]) / (edges[low + 1] - edges[low]), 0.0F, 1.0F)};
}

}  // namespace

FieldMap::FieldMap(std::vector<FieldPoint> points, std::string name)
    : name_(std::move(name)), points_(std::move(points)) {
  if (points_.size() > max_field_points)
    throw InputError(std::format("{} points are over the limit of {}", points_.size(), max_field_points));
  for (std::size_t place = 0; place < points_.size(); ++place) require_sound(points_[place], place);
  radii_ = distinct_values(points_, &FieldPoint::r);
  heights_ = distinct_values(points_, &FieldPoint::z);
  if (radii_.size() < 2 || heights_.size() < 2)
    throw InputError("a field map needs at least two values of r, and of z");

  const auto position = [](const FieldPoint& point) { return std::pair(point.r, point.z); };
  std::ranges::sort(points_, {}, position);
  if (const auto twin = std::ranges::adjacent_find(points_, {}, position); twin != points_.end())
    throw InputError(std::format("there is more than one point at r = {}, z = {}", twin->r, twin->z));
  for (std::size_t place = 0; place < radii_.size() * heights_.size(); ++place) {
    const std::pair expected(radii_[place / heights_.size()], heights_[place % heights_.size()]);
    if (place == points_.size() || position(points_[place]) != expected) {
      throw InputError(std::format("there is no point at r = {}, z = {}; a field map needs every pair of its r and z",
                                   expected.first, expected.second));
    }
  }
}

FieldPoint FieldMap::at(float r, float z) const {
  const auto [row, outwards] = place_among(radii_, r);
  const auto [column, upwards] = place_among(heights_, z);
  const FieldPoint* inner = &points_[row * heights_.size() + column];
  const FieldPoint* outer = inner + heights_.size();
  const auto between = [](float from, float to, float share) { return from + share * (to - from); };
  const auto component = [&](float FieldPoint::* field) {
    return between(between(inner[0].*field, inner[1].*field, upwards),
                   between(outer[0].*field, outer[1].*field, upwards), outwards);
  };
  return {r, z, component(&FieldPoint::br), component(&FieldPoint::bz)};
}

}  // namespace driftline::tracking
