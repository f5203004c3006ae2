#pragma once

#include <G4MagneticField.hh>
#include <G4SystemOfUnits.hh>
#include <array>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace validation {

/// A finite solenoid: its field on the axis, continued to third order in the radius so that it obeys Maxwell.
class Solenoid : public G4MagneticField {
 public:
  Solenoid(double radius, double length)
      : radius_(radius),
        half_length_(length / 2 / radius),
        scale_(central_field / (2 * half_length_ / std::hypot(1.0, half_length_))) {}

  void GetFieldValue(const double at[4], double* field) const override {
    std::array<double, 4> b{};  // the field on the axis and its derivatives, with lengths in coil radii
    for (const double end : {-1.0, 1.0}) {
      const double t = at[2] / radius_ + end * half_length_;
      const double q = 1 / (1 + t * t);
      const double first = end * scale_ * std::sqrt(q);
      b[0] += first * t;
      b[1] += first * q;
      b[2] -= first * q * q * 3 * t;
      b[3] += first * q * q * q * (12 * t * t - 3);
    }
    const double r2 = (at[0] * at[0] + at[1] * at[1]) / (radius_ * radius_);
    const double outwards = (b[3] * r2 / 16 - b[1] / 2) / radius_;
    field[0] = outwards * at[0];
    field[1] = outwards * at[1];
    field[2] = b[0] - b[2] * r2 / 4;
  }

 private:
  static constexpr double central_field = 3.8 * tesla;
  double radius_, half_length_, scale_;
};

inline Solenoid* make_field(const std::string& name) {
  if (name == "cms") return new Solenoid(4.243 * m, 15.02 * m);  // the effective coil of CMS's fit to its field map
  if (name == "steep") return new Solenoid(3.15 * m, 9.3 * m);
  if (name == "uniform") return new Solenoid(1 * km, 1000 * km);
  throw std::runtime_error("unknown field " + name);
}

inline void print_map(const Solenoid& solenoid) {
  std::puts("r,z,br,bz");
  for (int r = 0; r <= 120; r += 10) {
    for (int z = -300; z <= 300; z += 10) {
      const std::array<double, 4> at{r * cm, 0, z * cm, 0};
      std::array<double, 3> field{};
      solenoid.GetFieldValue(at.data(), field.data());
      std::printf("%d,%d,%.5f,%.5f\n", r, z, field[0] / tesla, field[2] / tesla);
    }
  }
}

}  // namespace validation
