#pragma once

#include <G4Step.hh>
#include <G4UserStackingAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VProcess.hh>
#include <cmath>

#include "collision.hpp"
#include "tracker.hpp"

namespace validation {

/// Dropped for speed. Soft electrons are kept within modules, where they still fire strips.
inline bool is_negligible(const G4Track& track) {
  constexpr int electron = 11;
  constexpr int photon = 22;
  constexpr int neutron = 2112;
  const int pdg = track.GetDefinition()->GetPDGEncoding();
  const double energy = track.GetKineticEnergy();
  if (track.GetGlobalTime() > 60 * ns) return true;
  if (pdg == electron)
    return energy < 1 * MeV && track.GetTouchable() != nullptr && track.GetTouchable()->GetHistoryDepth() < 2;
  return (pdg == neutron && energy < 10 * MeV) || (pdg == photon && energy < 0.1 * MeV);
}

struct Filter : G4UserStackingAction {
  G4ClassificationOfNewTrack ClassifyNewTrack(const G4Track* track) override {
    return is_negligible(*track) ? fKill : fUrgent;
  }
};

/// Notes each charged particle, and joins its steps within a sensor into one deposit.
class Recorder : public G4UserSteppingAction {
 public:
  Recorder(const Tracker& tracker, Collision& collision, bool energy_loss)
      : tracker_(tracker), collision_(collision), energy_loss_(energy_loss) {}

  void UserSteppingAction(const G4Step* step) override {
    G4Track& track = *step->GetTrack();
    const G4StepPoint& before = *step->GetPreStepPoint();
    G4StepPoint& after = *step->GetPostStepPoint();
    if (track.GetCurrentStepNumber() == 1) begin(track, before);
    if (is_sensor(before.GetPhysicalVolume()))
      deposit(before, after, step->GetTotalEnergyDeposit() - step->GetNonIonizingEnergyDeposit());
    if (after.GetStepStatus() == fGeomBoundary) inside_ = false;
    if (!energy_loss_ && track.GetParentID() == 0 && after.GetKineticEnergy() > 0) {
      after.SetKineticEnergy(before.GetKineticEnergy());
      track.SetKineticEnergy(before.GetKineticEnergy());
    }
    if (is_negligible(track)) track.SetTrackStatus(fStopAndKill);
  }

 private:
  void begin(const G4Track& track, const G4StepPoint& birth) {
    const auto& species = *track.GetDefinition();
    const int charge = static_cast<int>(std::lround(species.GetPDGCharge()));
    const int process = track.GetCreatorProcess() ? track.GetCreatorProcess()->GetProcessSubType() : 0;
    inside_ = false;
    particle_ = charge != 0 ? static_cast<int>(collision_.particles.size()) : -1;
    if (charge != 0)
      collision_.particles.push_back({in_units(birth.GetPosition(), cm), in_units(birth.GetMomentum(), GeV),
                                      species.GetPDGEncoding(), charge, process});
  }

  void deposit(const G4StepPoint& before, const G4StepPoint& after, double energy) {
    if (energy <= 0) return;
    const auto& where = before.GetTouchableHandle();
    const auto local = [&](const G4StepPoint& point) {
      return in_units(where->GetHistory()->GetTopTransform().TransformPoint(point.GetPosition()), cm);
    };
    if (!inside_ || particle_ < 0) {
      const double delay = before.GetGlobalTime() - before.GetPosition().mag() / CLHEP::c_light;
      collision_.deposits.push_back({tracker_.sensor_at(where),
                                     particle_,
                                     local(particle_ < 0 ? after : before),
                                     {},
                                     0,
                                     static_cast<float>(delay / ns)});
    }
    inside_ = true;
    collision_.deposits.back().exit = local(after);
    collision_.deposits.back().energy += static_cast<float>(energy / GeV);
  }

  const Tracker& tracker_;
  Collision& collision_;
  bool energy_loss_;
  bool inside_ = false;
  int particle_ = -1;
};

}  // namespace validation
