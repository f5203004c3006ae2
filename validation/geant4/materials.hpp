#pragma once

#include <G4LogicalVolume.hh>
#include <G4NistManager.hh>
#include <G4SystemOfUnits.hh>
#include <G4VPhysicalVolume.hh>
#include <string>
#include <utility>

namespace validation {

inline constexpr const char* silicon = "G4_Si";

inline G4Material* nist(const char* name) { return G4NistManager::Instance()->FindOrBuildMaterial(name); }

inline bool is_sensor(const G4VPhysicalVolume* volume) {
  return volume->GetLogicalVolume()->GetMaterial()->GetName() == silicon;
}

/// Carbon fibre, plastics, aluminium and copper.
inline G4Material* make_mixture() {
  auto* mixture = new G4Material("mixture", 0.1 * g / cm3, 5);
  for (const auto& [element, share] : {std::pair{"C", 0.52}, {"H", 0.03}, {"O", 0.12}, {"Al", 0.18}, {"Cu", 0.15}})
    mixture->AddElement(G4NistManager::Instance()->FindOrBuildElement(element), share);
  return mixture;
}

/// That mixture, thinned to x0 radiation lengths per cm.
inline G4Material* passive(double x0) {
  if (x0 == 0) return nist("G4_AIR");
  static const G4Material* const mixture = make_mixture();
  const std::string name = "mixture " + std::to_string(x0);
  if (auto* known = G4Material::GetMaterial(name, false)) return known;
  return new G4Material(name, mixture->GetDensity() * x0 * mixture->GetRadlen() / cm, mixture);
}

}  // namespace validation
