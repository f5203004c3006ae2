#pragma once

#include <vector>

#include "sim/random.hpp"
#include "sim/tracker/helix.hpp"

namespace driftline::sim::tracker {

struct Species {
  int pdg_id;  ///< Of the positive particle, if it is charged.
  double mass;

  friend bool operator==(const Species&, const Species&) = default;
};

inline constexpr Species photon{22, 0};
inline constexpr Species electron{-11, 0.000511};
inline constexpr Species muon{-13, 0.10566};
inline constexpr Species pion{211, 0.13957};
inline constexpr Species kaon{321, 0.49368};
inline constexpr Species proton{2212, 0.93827};

/// A particle in flight.
struct Traveller {
  Species species;
  int charge;
  Vector position;
  Vector momentum;
  int collision;
};

inline int random_charge(Random& random) { return random.chance(0.5) ? 1 : -1; }
inline double log_uniform(double low, double high, Random& random) {
  return low * std::pow(high / low, random.uniform());
}
Vector random_direction(Random& random);
Species random_hadron(Random& random);

/// A unit vector near `direction`, with Gaussian slopes of width `sigma` in both projections.
Vector deflected(const Vector& direction, double sigma, Random& random);

/// Highland's width of the projected angle. Thicknesses are in radiation lengths.
double scattering_angle(double momentum, double mass, double thickness);

/// May turn a hadron off a whole nucleus, which leaves it its momentum.
void scatter_elastically(Traveller& particle, double thickness, Random& random);

/// Takes a particle through a thin layer and appends what it produces. Returns whether it comes out.
bool pass_through(Traveller& particle, double thickness, std::vector<Traveller>& products, Random& random);

}  // namespace driftline::sim::tracker
