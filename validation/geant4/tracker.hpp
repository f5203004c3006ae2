#pragma once

#include <G4Box.hh>
#include <G4FieldManager.hh>
#include <G4MagneticField.hh>
#include <G4PVPlacement.hh>
#include <G4TouchableHandle.hh>
#include <G4TransportationManager.hh>
#include <G4Tubs.hh>
#include <G4VUserDetectorConstruction.hh>
#include <array>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "materials.hpp"

namespace validation {

/// The volumes that describe_tracker writes: modules within tubes, around a beam pipe. Geant4 owns what is made here.
class Tracker : public G4VUserDetectorConstruction {
 public:
  Tracker(std::string path, G4MagneticField* field) : path_(std::move(path)), field_(field) {}

  G4VPhysicalVolume* Construct() override {
    auto* world = tube(0, 116, 280, nist("G4_AIR"));
    place(tube(0, 2.17, 280, nist("G4_Galactic")), world, G4Transform3D());
    place(tube(2.17, 2.25, 280, nist("G4_Be")), world, G4Transform3D());
    std::ifstream file(path_);
    int line = 1;
    for (std::string kind; file >> kind; ++line) {
      const bool understood = kind == "tube" ? add_tube(file, world) : kind == "module" && add_module(file);
      if (!understood) throw std::runtime_error(path_ + ", line " + std::to_string(line) + ": not a tube or module");
    }
    if (sensors_.empty()) throw std::runtime_error("cannot read a module from " + path_);
    return place(world, nullptr, G4Transform3D());
  }

  void ConstructSDandField() override {
    auto* manager = G4TransportationManager::GetTransportationManager()->GetFieldManager();
    manager->SetDetectorField(field_);
    manager->CreateChordFinder(field_);
    manager->SetMinimumEpsilonStep(1e-5);
  }

  [[nodiscard]] int sensor_at(const G4TouchableHandle& where) const {
    const bool paired = where->GetHistoryDepth() == 3;
    return paired ? sensors_[where->GetCopyNumber(1)][where->GetCopyNumber(0)] : sensors_[where->GetCopyNumber(0)][0];
  }

 private:
  using Shape = std::array<double, 5>;  // half width, half length, thickness, gap, and the gap's x0

  static G4LogicalVolume* tube(double r_from, double r_to, double half_length, G4Material* material) {
    auto* solid = new G4Tubs("tube", r_from * cm, r_to * cm, half_length * cm, 0, 360 * deg);
    return new G4LogicalVolume(solid, material, "tube");
  }

  static G4LogicalVolume* slab(double half_width, double half_length, double depth, G4Material* material) {
    return new G4LogicalVolume(new G4Box("slab", half_width * cm, half_length * cm, depth / 2 * cm), material, "slab");
  }

  static G4VPhysicalVolume* place(G4LogicalVolume* child, G4LogicalVolume* parent, const G4Transform3D& where,
                                  int copy = 0) {
    return new G4PVPlacement(where, child, child->GetName(), parent, false, copy);
  }

  static G4LogicalVolume* make_module(const Shape& shape) {
    const auto [half_width, half_length, thickness, gap, x0] = shape;
    auto* sensor = slab(half_width, half_length, thickness, nist(silicon));
    if (gap == 0) return sensor;
    auto* both = slab(half_width, half_length, gap + thickness, passive(x0));
    for (const int side : {0, 1}) place(sensor, both, G4TranslateZ3D((side - 0.5) * gap * cm), side);
    return both;
  }

  bool add_tube(std::istream& file, G4LogicalVolume* world) {
    std::array<double, 5> values{};
    for (double& value : values) file >> value;
    if (!file) return false;
    const auto [r_from, r_to, z_from, z_to, x0] = values;
    const double middle = (z_from + z_to) / 2;
    tubes_.emplace_back(tube(r_from, r_to, (z_to - z_from) / 2, passive(x0)), middle);
    place(tubes_.back().first, world, G4TranslateZ3D(middle * cm));
    return true;
  }

  bool add_module(std::istream& file) {
    std::size_t parent = 0;
    std::array<int, 2> sensors{};
    Shape shape{};
    std::array<G4ThreeVector, 3> vectors;
    file >> parent >> sensors[0] >> sensors[1];
    for (double& value : shape) file >> value;
    for (auto& vector : vectors) file >> vector[0] >> vector[1] >> vector[2];
    if (!file || parent >= tubes_.size()) return false;
    auto& [centre, u, v] = vectors;
    centre[2] -= tubes_[parent].second;
    auto& volume = modules_[shape];
    if (!volume) volume = make_module(shape);
    const int number = static_cast<int>(sensors_.size());
    place(volume, tubes_[parent].first, {G4RotationMatrix(u, v, u.cross(v)), centre * cm}, number);
    sensors_.push_back(sensors);
    return true;
  }

  std::string path_;
  G4MagneticField* field_;
  std::vector<std::pair<G4LogicalVolume*, double>> tubes_;  // with the z of their middles
  std::map<Shape, G4LogicalVolume*> modules_;
  std::vector<std::array<int, 2>> sensors_;
};

}  // namespace validation
