#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "driftline/lst/geometry.hpp"

// Lengths are in cm, momenta in GeV and fields in T.

namespace driftline::sim::tracker {

inline constexpr double full_turn = 2 * std::numbers::pi;
/// The pT of a unit charge on a circle of 1 cm in 1 T.
inline constexpr double gev_per_tesla_cm = 0.00299792458;
/// A search for the next surface starts this far on, so that it does not find the one just left.
inline constexpr double least_path = 1e-4;

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  static Vector from(const lst::Vector3<float>& v) { return {v.x, v.y, v.z}; }
  static Vector from_pt_eta_phi(double pt, double eta, double phi) {
    return {pt * std::cos(phi), pt * std::sin(phi), pt * std::sinh(eta)};
  }

  friend Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector operator*(double factor, const Vector& v) { return {factor * v.x, factor * v.y, factor * v.z}; }
  friend double dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  [[nodiscard]] double norm() const { return std::sqrt(dot(*this, *this)); }
  [[nodiscard]] double transverse() const { return std::sqrt(x * x + y * y); }
  [[nodiscard]] double eta() const { return std::asinh(z / transverse()); }
  [[nodiscard]] double phi() const { return std::atan2(y, x); }
  [[nodiscard]] Vector unit() const { return 1 / norm() * *this; }
  [[nodiscard]] lst::Vector3<float> rounded() const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }
};

/// A function of the path length in space. It is a straight line for a neutral particle.
class Helix {
 public:
  Helix(const Vector& origin, const Vector& momentum, int charge, double field)
      : origin_(origin), heading_(momentum.unit()), turn_rate_(-charge * gev_per_tesla_cm * field / momentum.norm()) {}

  /// Radians per cm, positive if anticlockwise seen from +z.
  [[nodiscard]] double turn_rate() const { return turn_rate_; }

  [[nodiscard]] Vector direction(double path) const {
    return turned(std::cos(turn_rate_ * path), std::sin(turn_rate_ * path));
  }

  [[nodiscard]] Vector position(double path) const {
    // A chord points along the direction halfway. Unlike the circle's centre, this is exact at any momentum.
    const double half_turn = turn_rate_ * path / 2;
    const double sin = std::sin(half_turn);
    const double chord = half_turn == 0 ? path : path * sin / half_turn;
    const Vector halfway = turned(std::cos(half_turn), sin);
    return origin_ + Vector{chord * halfway.x, chord * halfway.y, path * halfway.z};
  }

  /// To the nearest closest approach to the beam line, which may lie behind. Needs a charge.
  [[nodiscard]] double path_to_perigee() const {
    const double outward = origin_.x * heading_.x + origin_.y * heading_.y;
    const double sideways = cross(origin_, heading_).z;
    const double squared = heading_.x * heading_.x + heading_.y * heading_.y;
    return std::atan2(-turn_rate_ * outward, squared - turn_rate_ * sideways) / turn_rate_;
  }

  /// To where it next passes outwards through a cylinder about the beam line.
  [[nodiscard]] std::optional<double> path_to_radius(double radius) const {
    const double speed = heading_.transverse();
    const double perigee =
        turn_rate_ == 0 ? -(origin_.x * heading_.x + origin_.y * heading_.y) / (speed * speed) : path_to_perigee();
    const double impact = cross(position(perigee), direction(perigee)).z / speed;
    const double curvature = turn_rate_ / speed;
    const double chord = std::sqrt((radius * radius - impact * impact) / (1 - curvature * impact));
    const double path = perigee + arc_over(chord, curvature) / speed;
    // NaN, where the helix stays outside or inside the cylinder, fails this too.
    return path > least_path ? std::optional(path) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> path_to_z(double z) const {
    const double path = (z - origin_.z) / heading_.z;
    return path > least_path && std::isfinite(path) ? std::optional(path) : std::nullopt;
  }

  static double arc_over(double chord, double curvature) {
    return curvature == 0 ? chord : 2 * std::asin(curvature * chord / 2) / curvature;
  }

 private:
  [[nodiscard]] Vector turned(double cos, double sin) const {
    return {cos * heading_.x - sin * heading_.y, sin * heading_.x + cos * heading_.y, heading_.z};
  }

  Vector origin_;
  Vector heading_;
  double turn_rate_;
};

}  // namespace driftline::sim::tracker
