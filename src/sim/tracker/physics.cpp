#include "sim/tracker/physics.hpp"

#include <algorithm>

namespace driftline::sim::tracker {
namespace {

// For a mix of silicon, carbon and metal, per radiation length.
constexpr double least_ionisation = 0.05;
constexpr double nuclear_interactions = 0.3;
constexpr double elastic_scatters = 0.1;
constexpr double conversions = 7.0 / 9;

/// In GeV, in each projection: the diffraction peak of a light nucleus, exp(-80 |t|).
constexpr double elastic_kick = 0.08;
constexpr double tail_share = 0.02;
constexpr double tail_width = 3;
constexpr double softest_radiated_share = 0.01;
constexpr double least_momentum = 0.001;
/// Softer products stop near their birth, and the background stands in for them.
constexpr double least_product_momentum = 0.02;

bool happens(double expected, Random& random) { return random.exponential() < expected; }

void emit(const Traveller& parent, Species species, int charge, const Vector& momentum,
          std::vector<Traveller>& products) {
  if (momentum.norm() >= least_product_momentum)
    products.push_back({species, charge, parent.position, momentum, parent.collision});
}

void convert(const Traveller& parent, std::vector<Traveller>& products, Random& random) {
  const double share = random.uniform();
  emit(parent, electron, 1, share * parent.momentum, products);
  emit(parent, electron, -1, (1 - share) * parent.momentum, products);
}

void radiate(Traveller& particle, double thickness, std::vector<Traveller>& products, Random& random) {
  // The spectrum falls as the inverse of the photon's energy.
  if (!happens(-std::log(softest_radiated_share) * thickness, random)) return;
  const Vector lost = log_uniform(softest_radiated_share, 1, random) * particle.momentum;
  emit(particle, photon, 0, lost, products);
  particle.momentum = particle.momentum - lost;
}

void break_nucleus(const Traveller& parent, std::vector<Traveller>& products, Random& random) {
  double left = parent.momentum.norm();
  const int count = 1 + static_cast<int>(random.uniform(1, 3) * std::log1p(left));
  for (int remaining = count; remaining > 0; --remaining) {
    const double momentum = left * (1 - std::pow(random.uniform(), 1.0 / remaining));
    left -= momentum;
    const Vector flight = momentum * deflected(parent.momentum.unit(), 0.3 / momentum, random);
    if (random.chance(0.3)) {
      emit(parent, photon, 0, flight, products);
    } else {
      emit(parent, pion, random_charge(random), flight, products);
    }
  }
  const double recoil = random.uniform(0.15, 0.6);
  if (parent.momentum.norm() > 2 * recoil) emit(parent, proton, 1, recoil * random_direction(random), products);
}

/// Zero if the particle stops.
double momentum_after_ionisation(double momentum, double mass, double thickness, Random& random) {
  const double energy = std::hypot(momentum, mass);
  const double beta = momentum / energy;
  const double straggling = 0.75 + 0.25 * random.exponential();
  const double left = energy - least_ionisation * thickness * straggling / (beta * beta);
  return left > mass ? std::sqrt((left - mass) * (left + mass)) : 0;
}

}  // namespace

Vector random_direction(Random& random) { return Vector{random.normal(), random.normal(), random.normal()}.unit(); }

Species random_hadron(Random& random) {
  const double draw = random.uniform();
  if (draw < 0.82) return pion;
  return draw < 0.94 ? kaon : proton;
}

Vector deflected(const Vector& direction, double sigma, Random& random) {
  const Vector kick{random.normal(), random.normal(), random.normal()};
  return (direction + sigma * (kick - dot(kick, direction) * direction)).unit();
}

double scattering_angle(double momentum, double mass, double thickness) {
  const double beta = momentum / std::hypot(momentum, mass);
  return 0.0136 / (beta * momentum) * std::sqrt(thickness) * (1 + 0.038 * std::log(std::max(thickness, 1e-5)));
}

void scatter_elastically(Traveller& particle, double thickness, Random& random) {
  const bool is_hadron = particle.species != photon && particle.species != electron && particle.species != muon;
  if (!is_hadron || !happens(elastic_scatters * thickness, random)) return;
  const double momentum = particle.momentum.norm();
  particle.momentum = momentum * deflected(particle.momentum.unit(), elastic_kick / momentum, random);
}

bool pass_through(Traveller& particle, double thickness, std::vector<Traveller>& products, Random& random) {
  if (particle.species == photon) {
    if (!happens(conversions * thickness, random)) return true;
    convert(particle, products, random);
    return false;
  }
  if (particle.species == electron) {
    radiate(particle, thickness, products, random);
  } else if (particle.species != muon && happens(nuclear_interactions * thickness, random)) {
    break_nucleus(particle, products, random);
    return false;
  }
  const double mass = particle.species.mass;
  const double momentum = momentum_after_ionisation(particle.momentum.norm(), mass, thickness, random);
  if (momentum < least_momentum) return false;
  const double angle = scattering_angle(momentum, mass, thickness) * (random.chance(tail_share) ? tail_width : 1);
  particle.momentum = momentum * deflected(particle.momentum.unit(), angle, random);
  return true;
}

}  // namespace driftline::sim::tracker
