#include "silicon/detector/links.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace driftline::silicon {
namespace {

struct Crossing {
  float path;
  float place;
  LayerId layer;
};

/// Of a helix from (0, 0, z0), until it turns back.
void list_crossings(std::span<const Sheet<float>> sheets, float z0, float cot, float curvature,
                    std::vector<Crossing>& crossings) {
  constexpr float steepest_sine = 0.95F;
  const Helix<float> helix{{0, 0, z0}, {1, 0, cot}, curvature};
  crossings.clear();
  for (std::size_t layer = 0; layer < sheets.size(); ++layer) {
    const LayerShape<float>& shape = sheets[layer].shape;
    const float sine = 0.5F * curvature * shape.middle;
    const float path = shape.side == 0 ? shape.middle * tracking::arc_stretch(sine) : (shape.middle - z0) / cot;
    if (!(path > 0) || (shape.side == 0 ? sine > steepest_sine : path * curvature > 2 * steepest_sine)) continue;
    const float place = shape.side == 0 ? z0 + cot * path : tracking::transverse(helix.position_after(path));
    if (place > shape.low && place < shape.high) crossings.push_back({path, place, LayerId::at(layer)});
  }
  std::ranges::stable_sort(crossings, {}, &Crossing::path);
}

using LinkKey = std::tuple<int, int, int, int>;

void note(std::map<LinkKey, Link>& links, const Crossing& inner, const Crossing& middle, const Crossing& outer,
          std::size_t before) {
  const Link link{inner.layer, middle.layer, outer.layer, static_cast<int>(before), {}};
  const LinkKey key{middle.layer.value, inner.layer.value, outer.layer.value, link.layers_before};
  links.try_emplace(key, link).first->second.places.include(middle.place);
}

std::vector<Link> widened(const std::map<LinkKey, Link>& links, std::span<const Sheet<float>> sheets) {
  std::vector<Link> list;
  for (auto [key, link] : links) {
    const float margin = sheets[link.middle.value].shape.half_length;
    link.places = {link.places.low - margin, link.places.high + margin};
    list.push_back(link);
  }
  return list;
}

}  // namespace

LinkSurvey::LinkSurvey(std::span<const Sheet<float>> sheets, float max_z0, float max_curvature) {
  constexpr int vertices = 3;        // On either side of the origin.
  constexpr float eta_step = 0.02F;  // Margin: finer than the gaps between layers.
  constexpr int eta_steps = 275;
  std::map<LinkKey, Link> direct;
  std::map<LinkKey, Link> skipping;
  std::vector<Crossing> crossings;
  // sinh by its recurrence, as the library's may differ in its last bit.
  float cot = 0.5F * eta_step;
  for (int step = 0; step < eta_steps; ++step, cot += eta_step * square_root(1 + squared(cot))) {
    for (int vertex = -vertices; vertex <= vertices; ++vertex) {
      for (const float side : {-1.0F, 1.0F}) {
        for (const float curvature : {0.0F, max_curvature}) {
          list_crossings(sheets, max_z0 * to_float(vertex) / vertices, side * cot, curvature, crossings);
          for (std::size_t first = 0; first + 2 < crossings.size(); ++first) {
            const Crossing* run = &crossings[first];
            note(direct, run[0], run[1], run[2], first);
            if (first > 0 || crossings.size() == 3) continue;
            note(skipping, run[0], run[1], run[3], first);
            note(skipping, run[0], run[2], run[3], first);
          }
        }
      }
    }
  }
  direct_ = widened(direct, sheets);
  skipping_ = widened(skipping, sheets);
}

std::vector<Link> LinkSurvey::links(std::uint32_t starts, bool skipping) const {
  std::map<LinkKey, Link> merged;
  const auto merge = [&](const Link& link) {
    if ((starts >> std::min(link.layers_before, 31) & 1) == 0) return;
    Link& own = merged.try_emplace({link.middle.value, link.inner.value, link.outer.value, 0}, link).first->second;
    own.places.include(link.places.low);
    own.places.include(link.places.high);
  };
  std::ranges::for_each(direct_, merge);
  if (skipping) std::ranges::for_each(skipping_, merge);
  std::vector<Link> list;
  list.reserve(merged.size());
  for (const auto& entry : merged) list.push_back(entry.second);
  return list;
}

}  // namespace driftline::silicon
