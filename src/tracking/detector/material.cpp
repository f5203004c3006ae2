#include "driftline/tracking/material.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::tracking {
namespace {

std::pair<int, float> start_of(const MaterialRegion& region) { return {region.layer, region.abs_eta_low}; }

// Every comparison is written so that NaN fails it.
void require_sound(const MaterialRegion& region) {
  constexpr float thickest_module = 1;
  constexpr float densest_gap = 0.1F;
  const auto is_within = [](float value, float most) { return value >= 0 && value <= most; };
  if (!is_within(region.abs_eta_low, region.abs_eta_high) || region.abs_eta_low == region.abs_eta_high) {
    throw InputError(
        std::format("|eta| must rise from 0 or more, not from {} to {}", region.abs_eta_low, region.abs_eta_high));
  }
  if (!is_within(region.module, thickest_module))
    throw InputError(
        std::format("a module must have 0 to {} radiation length, not {}", thickest_module, region.module));
  if (!is_within(region.gap, densest_gap))
    throw InputError(std::format("a gap must have 0 to {} radiation lengths per cm, not {}", densest_gap, region.gap));
}

}  // namespace

Material::Material(std::vector<MaterialRegion> regions) : regions_(std::move(regions)) {
  if (regions_.size() > max_material_regions)
    throw InputError(std::format("{} regions are over the limit of {}", regions_.size(), max_material_regions));
  for (std::size_t place = 0; place < regions_.size(); ++place)
    naming(std::format("region {}", place), [&] { require_sound(regions_[place]); });
  std::ranges::sort(regions_, {}, start_of);
  const auto overlap = std::ranges::adjacent_find(
      regions_, [](const MaterialRegion& a, const MaterialRegion& b) { return a.holds(b.layer, b.abs_eta_low); });
  if (overlap != regions_.end()) {
    throw InputError(
        std::format("two regions of layer {} overlap at |eta| = {}", overlap->layer, std::next(overlap)->abs_eta_low));
  }
}

const MaterialRegion* Material::find(int layer, float abs_eta) const {
  const auto after = std::ranges::upper_bound(regions_, std::pair(layer, abs_eta), {}, start_of);
  return after != regions_.begin() && std::prev(after)->holds(layer, abs_eta) ? &*std::prev(after) : nullptr;
}

}  // namespace driftline::tracking
