#include "sim/tracker/generator.hpp"

#include <algorithm>
#include <numeric>

namespace driftline::sim::tracker {
namespace {

constexpr double beam_width = 0.0015;
constexpr double beam_length = 4.3;
constexpr double default_pileup = 200;
constexpr double largest_eta = 4.5;
constexpr double hadrons_per_collision = 52;
constexpr int muons_per_event = 10;

/// Adds the particles of one collision to a list.
class Collision {
 public:
  Collision(int number, std::vector<Traveller>& particles, Random& random)
      : number_(number),
        vertex_{beam_width * random.normal(), beam_width * random.normal(), beam_length * random.normal()},
        particles_(&particles),
        random_(&random) {}

  void add_muon() { add(muon, vertex_, draw_momentum(log_uniform(0.5, 50, *random_), 2.5)); }

  void add_displaced_muon() {
    const Vector momentum = draw_momentum(log_uniform(0.5, 50, *random_), 2);
    const double radius = log_uniform(0.5, 60, *random_);
    // Its unseen parent flew roughly, but only roughly, the same way.
    const double eta = momentum.eta() * random_->uniform();
    const double phi = momentum.phi() + 0.3 * random_->normal();
    add(muon, vertex_ + Vector::from_pt_eta_phi(radius, eta, phi), momentum);
  }

  void add_dijet(double pt, double eta_range) {
    const Vector first = draw_momentum(pt, eta_range);
    add_jet(vertex_, first);
    add_jet(vertex_, {-first.x, -first.y, draw_momentum(pt, eta_range).z});
  }

  void add_hard_scatter() {
    for (int pair = 0; pair < 2; ++pair) add_dijet(30 + 60 * random_->exponential(), 2.5);
    add(muon, vertex_, draw_momentum(20 + 30 * random_->exponential(), 2.5));
    for (int decay = 0; decay < 4; ++decay) {
      const Vector momentum = draw_momentum(5 + 10 * random_->exponential(), 1.5);
      add_jet(vertex_ + log_uniform(1, 60, *random_) / momentum.transverse() * momentum, momentum);
    }
    add_soft_particles(2 * hadrons_per_collision);
  }

  void add_minimum_bias() {
    add_soft_particles(hadrons_per_collision * draw_gamma_2() / 2);
    if (random_->chance(0.1)) add_dijet(4 * std::pow(random_->uniform(), -0.25), 4);
  }

 private:
  double draw_gamma_2() { return random_->exponential() + random_->exponential(); }

  Vector draw_momentum(double pt, double eta_range) {
    const double eta = random_->uniform(-eta_range, eta_range);
    return Vector::from_pt_eta_phi(pt, eta, random_->uniform(0, full_turn));
  }

  /// Thermal, with a temperature that fluctuates to give the spectrum its tail.
  Vector draw_soft_momentum() {
    const double temperature = 0.25 * std::exp(0.3 * random_->normal());
    return draw_momentum(temperature * draw_gamma_2(), largest_eta);
  }

  void add(Species species, const Vector& position, const Vector& momentum) {
    particles_->push_back({species, species == photon ? 0 : random_charge(*random_), position, momentum, number_});
  }

  void add_soft_particles(double hadrons) {
    for (int hadron = 0; hadron < std::lround(hadrons); ++hadron) {
      const Species species = random_hadron(*random_);
      add(species, vertex_, draw_soft_momentum());
      // Neutral pions are half as many as charged ones, and each gives two photons.
      if (species == pion) add(photon, vertex_, 0.5 * draw_soft_momentum());
      if (random_->chance(0.04)) add_neutral_kaon(1.4 * draw_soft_momentum());
    }
  }

  void add_neutral_kaon(const Vector& momentum) {
    constexpr double mass = 0.49761;
    constexpr double decay_length = 2.684;
    constexpr double decay_momentum = 0.206;
    const Vector position = vertex_ + decay_length / mass * random_->exponential() * momentum;
    const Vector at_rest = decay_momentum * random_direction(*random_);
    const double energy = std::hypot(momentum.norm(), mass);
    const Vector first = at_rest + (0.5 + dot(at_rest, momentum) / (mass * (energy + mass))) * momentum;
    particles_->push_back({pion, 1, position, first, number_});
    particles_->push_back({pion, -1, position, momentum - first, number_});
  }

  /// Shares of the momentum are log-normal, and the harder a fragment, the nearer it stays to the axis.
  void add_jet(const Vector& position, const Vector& momentum) {
    const double pt = momentum.transverse();
    std::vector<double> weights(2 + std::lround(random_->uniform(2.5, 5) * std::pow(pt, 0.38)));
    for (double& weight : weights) weight = std::exp(0.22 * std::log(10 + pt) * random_->normal());
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (const double weight : weights) {
      const double share = weight / total;
      const double spread = std::min(0.3, 0.25 * std::pow(share * pt, -0.7)) * pt / momentum.norm();
      const Species species = random_->chance(0.35) ? photon : random_hadron(*random_);
      add(species, position, share * momentum.norm() * deflected(momentum.unit(), spread, *random_));
    }
  }

  int number_;
  Vector vertex_;
  std::vector<Traveller>* particles_;
  Random* random_;
};

}  // namespace

std::vector<Traveller> generate(const LstSettings& settings, Random& random) {
  std::vector<Traveller> particles;
  Collision signal(0, particles, random);
  switch (settings.workload) {
    case Workload::muons:
      for (int count = 0; count < muons_per_event; ++count) signal.add_muon();
      break;
    case Workload::displaced:
      for (int count = 0; count < muons_per_event; ++count) signal.add_displaced_muon();
      break;
    case Workload::jets: signal.add_dijet(log_uniform(1000, 3000, random), 1.8); break;
    case Workload::collisions: signal.add_hard_scatter(); break;
  }
  const double usual_pileup = settings.workload == Workload::collisions ? default_pileup : 0;
  // Exponential gaps make the number of collisions Poissonian.
  double left = (settings.pileup < 0 ? usual_pileup : settings.pileup) - random.exponential();
  for (int number = 1; left > 0; ++number) {
    Collision(number, particles, random).add_minimum_bias();
    left -= random.exponential();
  }
  return particles;
}

}  // namespace driftline::sim::tracker
