#pragma once

#include <G4Navigator.hh>
#include <Randomize.hh>
#include <cstdio>

#include "materials.hpp"

namespace validation {

/// Sums over straight rays from the luminous region.
struct Budget {
  double radiation_lengths = 0, to_last_sensor = 0, interaction_lengths = 0, sensors = 0;
};

inline void add_ray(Budget& budget, G4Navigator& navigator, G4ThreeVector at, const G4ThreeVector& heading) {
  double x0 = 0;
  double to_last_sensor = 0;
  double safety = 0;
  for (const auto* volume = navigator.LocateGlobalPointAndSetup(at, &heading, false, false); volume;
       volume = navigator.LocateGlobalPointAndSetup(at, &heading, true, false)) {
    const double path = navigator.ComputeStep(at, heading, kInfinity, safety);
    const G4Material* material = volume->GetLogicalVolume()->GetMaterial();
    x0 += path / material->GetRadlen();
    budget.interaction_lengths += path / material->GetNuclearInterLength();
    if (is_sensor(volume)) {
      to_last_sensor = x0;
      ++budget.sensors;
    }
    at += path * heading;
    navigator.SetGeometricallyLimitedStep();
  }
  budget.radiation_lengths += x0;
  budget.to_last_sensor += to_last_sensor;
}

inline void print_budget(G4VPhysicalVolume* world) {
  constexpr int rays = 200;
  constexpr int bins = 17;
  constexpr double bin_width = 0.25;
  G4Navigator navigator;
  navigator.SetWorldVolume(world);
  std::puts(" eta  radiation lengths  ... up to the last sensor  interaction lengths  sensors");
  for (int bin = 0; bin < bins; ++bin) {
    Budget sum;
    for (int ray = 0; ray < rays; ++ray) {
      const G4ThreeVector origin(0, 0, G4RandGauss::shoot(0, 4.3 * cm));
      const double eta = bin_width * (bin + G4UniformRand() - 0.5);
      G4ThreeVector heading;
      heading.setRhoPhiEta(1, CLHEP::twopi * G4UniformRand(), eta);
      add_ray(sum, navigator, origin, heading.unit());
    }
    std::printf("%4.2f %18.2f %26.2f %20.2f %8.1f\n", bin * bin_width, sum.radiation_lengths / rays,
                sum.to_last_sensor / rays, sum.interaction_lengths / rays, sum.sensors / rays);
  }
}

}  // namespace validation
