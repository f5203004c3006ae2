#pragma once

// A Kalman filter as in the books, in double precision: the Lorentz force integrated by Runge and Kutta, Jacobians by
// differences, and whole matrices. It shares no formula with src/tracking.

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <functional>

namespace driftline::textbook {

using Point = Eigen::Vector3d;
/// Offset, azimuth, q/p, height and cot, from a reference particle.
using Parameters = Eigen::Matrix<double, 5, 1>;
using Matrix = Eigen::Matrix<double, 5, 5>;
/// In T.
using FieldAt = std::function<Point(const Point&)>;

struct Particle {
  Point position;
  Point direction;  ///< A unit vector.
  double charge_over_p;

  [[nodiscard]] double phi() const { return std::atan2(direction.y(), direction.x()); }
  [[nodiscard]] double cot() const { return direction.z() / std::hypot(direction.x(), direction.y()); }
  [[nodiscard]] Point ahead() const { return {std::cos(phi()), std::sin(phi()), 0}; }
  [[nodiscard]] Point left() const { return {-std::sin(phi()), std::cos(phi()), 0}; }

  [[nodiscard]] Particle changed_by(const Parameters& change) const {
    const Point heading(std::cos(phi() + change[1]), std::sin(phi() + change[1]), cot() + change[4]);
    return {position + change[0] * left() + Point(0, 0, change[3]), heading.normalized(), charge_over_p + change[2]};
  }

  /// `length` is in space.
  [[nodiscard]] Particle after(double length, const FieldAt& field) const {
    const int steps = 1 + static_cast<int>(std::abs(length) / 4);
    const double h = length / steps;
    const auto force = [&](const Point& at, const Point& along) -> Point {
      return 0.00299792458 * charge_over_p * along.cross(field(at));
    };
    Particle now = *this;
    for (int step = 0; step < steps; ++step) {
      const Point x = now.position;
      const Point t = now.direction;
      const Point k1 = force(x, t);
      const Point middle = x + h / 2 * t + h * h / 8 * k1;
      const Point k2 = force(middle, t + h / 2 * k1);
      const Point k3 = force(middle, t + h / 2 * k2);
      const Point k4 = force(x + h * t + h * h / 2 * k3, t + h * k3);
      now.position = x + h * t + h * h / 6 * (k1 + k2 + k3);
      now.direction = t + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }
    return now;
  }

  [[nodiscard]] Particle at_plane(const Point& point, const Point& normal, const FieldAt& field) const {
    Particle now = *this;
    for (int round = 0; round < 8; ++round)
      now = now.after((point - now.position).dot(normal) / now.direction.dot(normal), field);
    return now;
  }

  /// Those of `other`, where it is abreast of this one.
  [[nodiscard]] Parameters parameters_of(const Particle& other, const FieldAt& field) const {
    const Particle abreast = other.at_plane(position, ahead(), field);
    const Point step = abreast.position - position;
    return {step.dot(left()), std::atan2(abreast.direction.dot(left()), abreast.direction.dot(ahead())),
            abreast.charge_over_p - charge_over_p, step.z(), abreast.cot() - cot()};
  }
};

template <int Rows, class Function>
Eigen::Matrix<double, Rows, 5> jacobian_of(Function function) {
  constexpr double step = 1e-5;
  Eigen::Matrix<double, Rows, 5> jacobian;
  for (int i = 0; i < 5; ++i)
    jacobian.col(i) = (function(step * Parameters::Unit(i)) - function(-step * Parameters::Unit(i))) / (2 * step);
  return jacobian;
}

struct Filter {
  Particle particle;
  Matrix covariance;
  FieldAt field;

  void propagate_to(const Point& point, const Point& normal) {
    const Particle end = particle.at_plane(point, normal, field);
    const Matrix f = jacobian_of<5>([&](const Parameters& change) {
      return end.parameters_of(particle.changed_by(change).at_plane(point, normal, field), field);
    });
    particle = end;
    covariance = f * covariance * f.transpose();
  }

  /// With the position across and along, and the slope across, in a plane that it has reached. Returns the chi-square.
  double update(const Point& point, const Point& across, const Point& along, double slope, const Point& variances) {
    const Point normal = across.cross(along);
    const auto predicted = [&](const Parameters& change) {
      const Particle there = particle.changed_by(change).at_plane(point, normal, field);
      return Point((there.position - point).dot(across), (there.position - point).dot(along),
                   there.direction.dot(across) / there.direction.dot(normal));
    };
    const Eigen::Matrix<double, 3, 5> h = jacobian_of<3>(predicted);
    const Point residual = Point(0, 0, slope) - predicted(Parameters::Zero());
    const Eigen::Matrix3d weight = (Eigen::Matrix3d(variances.asDiagonal()) + h * covariance * h.transpose()).inverse();
    const Eigen::Matrix<double, 5, 3> gain = covariance * h.transpose() * weight;
    particle = particle.changed_by(gain * residual);
    covariance = (Matrix::Identity() - gain * h) * covariance;
    return residual.dot(weight * residual);
  }
};

}  // namespace driftline::textbook
