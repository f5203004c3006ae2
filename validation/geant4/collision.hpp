#pragma once

// The output repeats a Header, its Particles and its Deposits, in cm, GeV and ns. collisions.py reads it.

#include <G4SystemOfUnits.hh>
#include <G4ThreeVector.hh>
#include <G4UserEventAction.hh>
#include <array>
#include <cstdint>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace validation {

struct Header {
  std::int32_t particles, deposits;
  std::array<float, 3> vertex;
};

/// A charged one, at its birth.
struct Particle {
  std::array<float, 3> vertex, momentum;
  std::int32_t pdg, charge, process;
};

/// One passage through a sensor, in the sensor's axes.
struct Deposit {
  std::int32_t sensor;
  std::int32_t particle;  ///< -1 if neutral
  std::array<float, 3> entry, exit;
  float energy;
  float delay;  ///< behind light from the origin
};

struct Collision {
  G4ThreeVector vertex;
  std::vector<Particle> particles;
  std::vector<Deposit> deposits;
};

inline std::array<float, 3> in_units(const G4ThreeVector& v, double unit) {
  return {static_cast<float>(v.x() / unit), static_cast<float>(v.y() / unit), static_cast<float>(v.z() / unit)};
}

class Writer : public G4UserEventAction {
 public:
  Writer(const std::string& path, const Collision& collision)
      : collision_(collision), path_(path), file_(path, std::ios::binary) {
    check();
  }

  void EndOfEventAction(const G4Event*) override {
    const auto& [vertex, particles, deposits] = collision_;
    const Header header{static_cast<int>(particles.size()), static_cast<int>(deposits.size()), in_units(vertex, cm)};
    write(std::span(&header, 1));
    write(std::span(particles));
    write(std::span(deposits));
    file_.flush();
    check();
  }

 private:
  template <class Record>
  void write(std::span<const Record> records) {
    file_.write(reinterpret_cast<const char*>(records.data()), static_cast<std::streamsize>(records.size_bytes()));
  }

  void check() const {
    if (!file_) throw std::runtime_error("cannot write " + path_);
  }

  const Collision& collision_;
  std::string path_;
  std::ofstream file_;
};

}  // namespace validation
