#include "lst/detector/material.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <sstream>

#include "lst/embedded_models.hpp"

namespace driftline::lst {
namespace {

std::set<int> numbers_of(std::span<const Layer> layers) {
  std::set<int> numbers{first_pixel_disk, first_pixel_barrel, inner_pixel_layers, last_pixel_layer};
  for (const Layer& layer : layers) numbers.insert(layer.number);
  return numbers;
}

std::set<int> layers_in(const Material& material) {
  std::set<int> numbers;
  for (const MaterialRegion& region : material.regions()) numbers.insert(region.layer);
  return numbers;
}

RegionMaterial uniform_material(int layer, const Settings& settings) {
  if (layer <= inner_pixel_layers) return {settings.pixel_material / 2, settings.gap_material};
  return {layer == last_pixel_layer ? settings.pixel_material : settings.layer_material, settings.gap_material};
}

}  // namespace

Material shipped_material() {
  const std::span<const unsigned char> file = embedded_model("material.csv");
  std::string rows(std::ranges::find(file, '\n'), file.end());
  std::ranges::replace(rows, ',', ' ');
  std::istringstream text(rows);
  text.imbue(std::locale::classic());
  std::vector<MaterialRegion> regions;
  for (MaterialRegion row{}; text >> row.layer >> row.abs_eta_low >> row.abs_eta_high >> row.module >> row.gap;)
    regions.push_back(row);
  return Material(std::move(regions));
}

AssumedMaterial::AssumedMaterial(const std::optional<Material>& given, std::span<const Layer> layers,
                                 const Settings& settings)
    : material_(given ? *given : shipped_material()), settings_(settings), is_shipped_(!given) {
  if (is_shipped_ && layers_in(material_) != numbers_of(layers)) material_ = {};
}

RegionMaterial AssumedMaterial::at(int layer, float abs_eta) const {
  const RegionMaterial uniform = uniform_material(layer, settings_);
  const MaterialRegion* region = material_.find(layer, abs_eta);
  if (region == nullptr) return uniform;
  if (!is_shipped_) return {region->module, region->gap};
  const RegionMaterial usual = uniform_material(layer, {});
  return {region->module * (uniform.thickness / usual.thickness), region->gap * (uniform.gap / usual.gap)};
}

std::optional<std::string> warning_of_layers(const Material& material, std::span<const Layer> layers) {
  const std::set<int> known = numbers_of(layers);
  for (const int layer : layers_in(material)) {
    if (!known.contains(layer))
      return std::format("the material has a layer {}, which the geometry has not; check that they belong together",
                         layer);
  }
  return std::nullopt;
}

}  // namespace driftline::lst
