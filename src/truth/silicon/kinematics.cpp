#include "truth/silicon/kinematics.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

namespace driftline::truth {
namespace {

/// x + iy, from the beam line.
using Transverse = std::complex<double>;

constexpr double gev_per_tesla_mm = 0.2998e-3;

Transverse from_beam_line(double x, double y, const SiliconCuts& cuts) { return {x - cuts.beam_x, y - cuts.beam_y}; }

}  // namespace

double transverse_momentum(const SiliconParticle& particle) {
  return std::hypot<double, double>(particle.momentum.x, particle.momentum.y);
}

bool is_eligible(const SiliconParticle& particle, const SiliconCuts& cuts) {
  constexpr std::uint64_t generation_bits = std::uint64_t{0xFFF} << 24;
  return (particle.id & generation_bits) == 0 &&
         std::abs(from_beam_line(particle.vertex.x, particle.vertex.y, cuts)) < 1 &&
         std::abs(std::asinh(particle.momentum.z / transverse_momentum(particle))) < cuts.max_eta;
}

double circle_pt(const silicon::EventView& event, std::span<const std::uint32_t> hits, const SiliconCuts& cuts) {
  // In mm. Within these, the field of a solenoid like TrackML's is even enough for a circle.
  constexpr double even_radius = 600;
  constexpr double even_z = 1600;
  std::vector<Transverse> points;
  for (const std::uint32_t hit : hits) {
    const Transverse point = from_beam_line(event.x[hit], event.y[hit], cuts);
    if (std::abs(point) < even_radius && std::abs(event.z[hit]) < even_z) points.push_back(point);
  }
  if (points.empty()) return NAN;
  const Transverse far = std::ranges::max(points, {}, [](Transverse point) { return std::abs(point); });
  const Transverse middle =
      std::ranges::min(points, {}, [&](Transverse point) { return std::abs(std::abs(point) - std::abs(far) / 2); });
  const double radius =
      std::abs(far) * std::abs(middle) * std::abs(far - middle) / (2 * std::abs((std::conj(far) * middle).imag()));
  return gev_per_tesla_mm * std::abs(cuts.field) * radius;
}

std::array<double, 5> pulls_of(const FittedPerigee& fit, const SiliconParticle& particle, const SiliconCuts& cuts) {
  const Transverse momentum(particle.momentum.x, particle.momentum.y);
  const double pt = std::abs(momentum);
  const double pz = particle.momentum.z;
  // The vertex along the flight, and to the left of it.
  const Transverse vertex = from_beam_line(particle.vertex.x, particle.vertex.y, cuts) * std::conj(momentum) / pt;
  const double curvature = -particle.charge * gev_per_tesla_mm * cuts.field / pt;  // Positive anticlockwise.
  // The circle's centre in units of its radius, turned so that its argument is the turn since the closest approach.
  const Transverse centre(1 + curvature * vertex.imag(), curvature * vertex.real());
  const double d0 = (2 * vertex.imag() + curvature * std::norm(vertex)) / (1 + std::abs(centre));
  const double path = curvature == 0 ? vertex.real() : std::arg(centre) / curvature;
  const double phi = std::arg(momentum) - std::arg(centre);
  const std::array<double, 5> residuals{fit.value[0] - d0, fit.value[1] - (particle.vertex.z - path * pz / pt),
                                        std::remainder(fit.value[2] - phi, 2 * std::numbers::pi),
                                        fit.value[3] - std::atan2(pt, pz),
                                        fit.value[4] - particle.charge / std::hypot(pt, pz)};
  std::array<double, 5> pulls{};
  std::ranges::transform(residuals, fit.error, pulls.begin(), std::divides());
  return pulls;
}

}  // namespace driftline::truth
