#pragma once

#include <span>
#include <string>

#include "driftline/lst/conditions.hpp"
#include "lst/rules/detector_view.hpp"

namespace driftline::lst {

/// The material that a finder assumes, by the rules of Conditions::material.
class AssumedMaterial {
 public:
  AssumedMaterial(const std::optional<Material>& given, std::span<const Layer> layers, const Settings& settings);

  [[nodiscard]] RegionMaterial at(int layer, float abs_eta) const;

 private:
  Material material_;
  Settings settings_;
  bool is_shipped_ = false;
};

/// A warning if it names a layer that the geometry does not have.
std::optional<std::string> warning_of_layers(const Material& material, std::span<const Layer> layers);

}  // namespace driftline::lst
