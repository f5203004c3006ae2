#include "sim/tracker/seed_fit.hpp"

#include <algorithm>

#include "sim/tracker/physics.hpp"

namespace driftline::sim::tracker {
namespace {

constexpr double largest_pt = 1e4;
constexpr double largest_residual = 4;  ///< In standard deviations.

double square(double value) { return value * value; }

/// Positive if the points turn anticlockwise.
double curvature_through(const Vector& a, const Vector& b, const Vector& c) {
  return 2 * cross(b - a, c - b).z / ((b - a).transverse() * (c - b).transverse() * (c - a).transverse());
}

/// How far a unit kink at `kink` moves the point `at` off the chord of a track of `length`.
double lever(double kink, double at, double length) {
  return std::min(kink, at) * (length - std::max(kink, at)) / length;
}

}  // namespace

std::optional<lst::Seed> fit_seed(std::span<const PixelHit> hits, std::span<const std::int32_t> chosen, double field,
                                  double least_pt) {
  const Vector& first = hits[chosen.front()].position;
  const Vector& middle = hits[chosen[chosen.size() - 2]].position;
  const Vector& last = hits[chosen.back()].position;
  const double measured = curvature_through(first, middle, last);
  const double pt = std::min(std::abs(gev_per_tesla_cm * field / measured), largest_pt);
  if (pt < least_pt) return std::nullopt;
  const int charge = measured * field > 0 ? -1 : 1;
  const double curvature = -charge * gev_per_tesla_cm * field / pt;
  const auto arc_to = [&](const Vector& point) { return Helix::arc_over((point - first).transverse(), curvature); };
  const double arc = arc_to(last);
  if (!std::isfinite(arc) || arc_to(middle) >= arc) return std::nullopt;

  const double eta = std::asinh((last.z - first.z) / arc);
  const double stretch = std::cosh(eta);  // The path in space per transverse path.
  const Vector last_momentum = Vector::from_pt_eta_phi(pt, eta, (last - first).phi() + curvature * arc / 2);
  const Helix helix(last, last_momentum, charge, field);
  const auto kink_in = [&](double thickness) { return scattering_angle(pt * stretch, pion.mass, thickness); };

  // The curvature rests on the middle hit's distance from the chord, and eta on the direction of the chord.
  const double share = arc_to(middle) / arc;
  double sagitta_variance = square(pixel_resolution) * (1 + square(share) + square(1 - share));
  double angle_variance =
      2 * square(pixel_resolution / (arc * stretch)) + square(kink_in(hits[chosen.front()].total_thickness));
  for (const std::int32_t index : chosen.subspan(1, chosen.size() - 2)) {
    const PixelHit& hit = hits[index];
    const double at = arc_to(hit.position);
    const double kink = kink_in(hit.thickness);
    const Vector miss = hit.position - helix.position((at - arc) * stretch);
    const double sideways = cross(miss, helix.direction((at - arc) * stretch)).norm();
    const double expected = std::hypot(1.5 * pixel_resolution, 1.5 * kink * stretch * lever(at, at, arc));
    if (!std::isfinite(sideways) || sideways > largest_residual * expected) return std::nullopt;
    sagitta_variance += square(kink * stretch * lever(at, share * arc, arc));
    angle_variance += square(kink * (1 - at / arc));
  }
  const double curvature_error = 2 * std::sqrt(sagitta_variance) / (share * (1 - share) * square(arc));

  const double back = helix.path_to_perigee();
  const Vector perigee = helix.position(back);
  const Vector momentum = pt * stretch * helix.direction(back);
  lst::Seed seed{.charge = charge,
                 .momentum = momentum.rounded(),
                 .dxy = static_cast<float>(cross(momentum, perigee).z / pt),
                 .dz = static_cast<float>(perigee.z),
                 .pt_error = static_cast<float>(pt * curvature_error / std::abs(curvature)),
                 .eta_error = static_cast<float>(std::sqrt(angle_variance) * stretch),
                 .last_position = last.rounded(),
                 .last_momentum = last_momentum.rounded(),
                 .hit_count = static_cast<int>(chosen.size())};
  for (std::size_t hit = 0; hit < chosen.size(); ++hit) seed.hits[hit] = {chosen[hit], false};
  return seed;
}

}  // namespace driftline::sim::tracker
