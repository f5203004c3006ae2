#pragma once

#include <Pythia8/Pythia.h>

#include <G4Event.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <cmath>
#include <map>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "collision.hpp"

namespace validation {

/// Collisions from Pythia, or a gun. Its random numbers are its own, so a seed gives the same primaries in
/// every detector.
class Source : public G4VUserPrimaryGeneratorAction {
 public:
  Source(const std::string& workload, int seed, Collision& collision)
      : displaced_(workload == "displaced"), random_(seed), collision_(collision) {
    const std::map<std::string, int> guns{{"muons", 13}, {"displaced", 13}, {"pions", 211}, {"electrons", 11}};
    const std::map<std::string, std::vector<std::string>> processes{
        {"minbias", {"SoftQCD:inelastic = on"}},
        {"ttbar", {"Top:gg2ttbar = on", "Top:qqbar2ttbar = on"}},
        {"jets", {"HardQCD:all = on", "PhaseSpace:pTHatMin = 1800", "PhaseSpace:pTHatMax = 2400"}}};
    if (guns.contains(workload)) {
      gun_pdg_ = guns.at(workload);
      return;
    }
    if (!processes.contains(workload)) throw std::runtime_error("unknown workload " + workload);
    pythia_ = std::make_unique<Pythia8::Pythia>(PYTHIA_XML, false);
    for (const char* line : {"Beams:eCM = 14000", "ParticleDecays:limitTau0 = on", "ParticleDecays:tau0Max = 10",
                             "Print:quiet = on", "Random:setSeed = on"})
      pythia_->readString(line);
    for (const auto& line : processes.at(workload)) pythia_->readString(line);
    pythia_->settings.mode("Random:seed", seed);
    if (!pythia_->init()) throw std::runtime_error("Pythia did not start");
  }

  void GeneratePrimaries(G4Event* event) override {
    collision_ = {G4ThreeVector{gauss(10 * um), gauss(10 * um), gauss(4.3 * cm)}, {}, {}};
    if (!pythia_) {
      for (int n = 0; n < gun_particles; ++n) shoot(event);
      return;
    }
    while (!pythia_->next()) {  // Pythia gives up on a collision now and then.
    }
    for (const auto& p : pythia_->event) {
      const G4ThreeVector at = collision_.vertex + G4ThreeVector(p.xProd(), p.yProd(), p.zProd()) * mm;
      if (p.isFinal() && std::abs(p.eta()) < 5.5 && at.perp() < 115 * cm && std::abs(at.z()) < 279 * cm)
        add(event, p.id(), at, p.tProd() * mm / CLHEP::c_light, G4ThreeVector(p.px(), p.py(), p.pz()) * GeV);
    }
  }

 private:
  static constexpr int gun_particles = 10;

  double gauss(double sigma) { return std::normal_distribution(0.0, sigma)(random_); }
  double flat(double limit) { return std::uniform_real_distribution(-limit, limit)(random_); }
  double from_half_to_fifty() { return 5 * std::pow(10.0, flat(1)); }

  void shoot(G4Event* event) {
    const double pt = from_half_to_fifty() * GeV;
    const double eta = flat(displaced_ ? 2 : 2.5);
    const double phi = flat(CLHEP::pi);
    G4ThreeVector at = collision_.vertex;
    G4ThreeVector momentum(pt * std::cos(phi), pt * std::sin(phi), pt * std::sinh(eta));
    if (displaced_) {
      const double radius = from_half_to_fifty() * cm;
      at.set(radius * std::cos(phi), radius * std::sin(phi), at.z() + flat(15 * cm));
      momentum.rotateZ(gauss(0.3));
    }
    add(event, flat(1) < 0 ? -gun_pdg_ : gun_pdg_, at, 0, momentum);
  }

  static void add(G4Event* event, int pdg, const G4ThreeVector& at, double time, const G4ThreeVector& p) {
    auto* vertex = new G4PrimaryVertex(at, time);
    vertex->SetPrimary(new G4PrimaryParticle(pdg, p.x(), p.y(), p.z()));
    event->AddPrimaryVertex(vertex);
  }

  bool displaced_;
  std::mt19937_64 random_;
  Collision& collision_;
  int gun_pdg_ = 0;
  std::unique_ptr<Pythia8::Pythia> pythia_;
};

}  // namespace validation
