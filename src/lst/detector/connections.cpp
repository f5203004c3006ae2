#include "lst/detector/connections.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace driftline::lst {

void Connector::Aim::include(float radius, float z, const Cuts& cuts) {
  for (std::size_t view = 0; view < cot.size(); ++view) {
    const float arc = radius * (view < 2 ? 1 : arc_stretch(cuts.max_curvature * radius / 2));
    cot[view].include((z + (view % 2 == 0 ? cuts.luminous_length : -cuts.luminous_length)) / arc);
  }
}

/// If one lies above the other in some views and below it in others, they line up in a view between.
bool Connector::Aim::lines_up_with(const Aim& other) const {
  bool reaches_up = false;
  bool reaches_down = false;
  for (std::size_t view = 0; view < cot.size(); ++view) {
    reaches_up = reaches_up || cot[view].high >= other.cot[view].low;
    reaches_down = reaches_down || cot[view].low <= other.cot[view].high;
  }
  return reaches_up && reaches_down;
}

Connector::Outline Connector::outline_of(const Module& module, const Cuts& cuts, Aim& ring) {
  constexpr float off_axis = 0.1F;       // Margin, in cm: against a division by zero.
  constexpr float largest_sine = 0.95F;  // Margin: a track that curls more is not sought.
  const auto [x, y, z] = module.centre;
  Outline outline{{module.layer, transverse(module.centre), z}, angle_of(x, y)};
  for (const float across : {-module.width / 2, 0.0F, module.width / 2}) {
    for (const float along : {-module.length / 2, module.length / 2}) {
      const Vector3<float> point = sheared(sheared(module.centre, across, module.across), along, module.along);
      const float radius = std::max(transverse(point), off_axis);
      const float sine = std::min(cuts.max_curvature * radius / 2, largest_sine);
      outline.half_phi = std::max(outline.half_phi, angle_between(angle_of(point.x, point.y), outline.phi));
      outline.lag.include(angle_of(square_root(1 - sine * sine), sine) - cuts.max_impact / radius);
      outline.aim.include(radius, point.z, cuts);
      ring.include(radius, point.z, cuts);
    }
  }
  return outline;
}

/// Whether the line between two modules surely crosses the layer. It must leave a barrel before its end, or pass a disk
/// between its rims, by more than the modules' own size can change.
bool Connector::lies_between(const Layer& layer, const Spot& from, const Spot& to) {
  if (layer.number == from.layer || layer.number == to.layer) return false;
  if (!layer.is_disk()) {
    const float share = (layer.radius.high - from.radius) / (to.radius - from.radius);
    return from.radius < layer.radius.low && share > 0 && share < 1 &&
           layer.z.holds(from.z + share * (to.z - from.z), -layer.shape.half_length);
  }
  const float share = ((layer.side > 0 ? layer.z.high : layer.z.low) - from.z) / (to.z - from.z);
  return (layer.side > 0 ? from.z < layer.z.low : from.z > layer.z.high) && share > 0 && share < 1 &&
         layer.radius.holds(from.radius + share * (to.radius - from.radius), layer.shape.half_length);
}

bool Connector::connects(ModuleId inner, ModuleId outer) const {
  return connects(outlines_[inner.value], outlines_[outer.value], layers_);
}

bool Connector::connects(const Outline& from, const Outline& to, std::span<const Layer> layers) {
  const float bend = to.lag.high - from.lag.low;
  return angle_between(from.phi, to.phi) <= from.half_phi + to.half_phi + bend && bend >= 0 && from.layer != to.layer &&
         squared(to.radius) + squared(to.z) > squared(from.radius) + squared(from.z) &&
         from.aim.lines_up_with(to.aim) &&
         std::ranges::none_of(layers, [&](const Layer& layer) { return lies_between(layer, from, to); });
}

/// Unless a layer lies between all their modules. Where a line crosses it moves steadily with either end's radius and
/// z, so it is enough that it lies between all corners.
void Connector::add_step(Ring& from, std::size_t to) const {
  constexpr float rounding = 0.01F;  // Margin, in cm.
  const Ring& next = rings_[to];
  const auto corner = [](const Ring& ring, int which) {
    return Spot{ring.layer, (which & 1) != 0 ? ring.radius.high + rounding : ring.radius.low - rounding,
                (which & 2) != 0 ? ring.z.high + rounding : ring.z.low - rounding};
  };
  RingStep step{to, {}};
  for (const Layer& layer : layers_) {
    const Interval& near = layer.is_disk() ? from.z : from.radius;
    const Interval& far = layer.is_disk() ? next.z : next.radius;
    const Interval& own = layer.is_disk() ? layer.z : layer.radius;
    if (!(layer.side < 0 ? near.high > own.high && far.low < own.low : near.low < own.low && far.high > own.high))
      continue;
    constexpr int corners = 4;
    int both = 0;
    while (both < corners * corners && lies_between(layer, corner(from, both % corners), corner(next, both / corners)))
      ++both;
    if (both == corners * corners) return;
    step.perhaps_between.push_back(layer);
  }
  from.steps.push_back(std::move(step));
}

Connector::Connector(const Geometry& geometry, std::span<const Layer> layers, const Cuts& cuts) : layers_(layers) {
  constexpr float ring_size = 8;  // In cm. It changes only the time.
  std::map<std::tuple<int, int, int>, std::size_t> places;
  for (const Module& module : geometry.modules()) {
    const auto [place, is_new] =
        places.try_emplace({module.layer, static_cast<int>(transverse(module.centre) / ring_size),
                            static_cast<int>(round_down(module.centre.z / ring_size))},
                           rings_.size());
    Ring& ring = is_new ? rings_.emplace_back(module.layer) : rings_[place->second];
    const Outline outline = outline_of(module, cuts, ring.aim);
    ring.radius.include(outline.radius);
    ring.z.include(outline.z);
    ring.half_phi = std::max(ring.half_phi, outline.half_phi);
    ring.lag.include(outline.lag.high);
    ring.modules.emplace_back(outline.phi, ModuleId::at(outlines_.size()));
    outlines_.push_back(outline);
    ring_of_.push_back(place->second);
  }
  const auto furthest = [](const Interval& own) { return std::max(squared(own.low), squared(own.high)); };
  const auto nearest = [](const Interval& own) { return squared(std::clamp(0.0F, own.low, own.high)); };
  for (Ring& from : rings_) {
    std::ranges::sort(from.modules, {}, &std::pair<float, ModuleId>::first);
    for (std::size_t to = 0; to < rings_.size(); ++to) {
      const Ring& next = rings_[to];
      if (next.layer != from.layer &&
          furthest(next.radius) + furthest(next.z) > nearest(from.radius) + nearest(from.z) &&
          from.aim.lines_up_with(next.aim))
        add_step(from, to);
    }
  }
}

std::vector<ModuleId> Connector::successors_of(ModuleId module) const {
  constexpr float rounding = 1e-4F;  // Margin.
  const Outline& from = outlines_[module.value];
  std::vector<ModuleId> successors;
  for (const RingStep& step : rings_[ring_of_[module.value]].steps) {
    const Ring& ring = rings_[step.to];
    if (!from.aim.lines_up_with(ring.aim)) continue;
    const float reach = from.half_phi + ring.half_phi + ring.lag.high - from.lag.low + rounding;
    const float start = from.phi - reach + (from.phi - reach < -pi ? 2 * pi : 0);
    const std::size_t count = ring.modules.size();
    std::size_t place =
        std::ranges::lower_bound(ring.modules, start, {}, &std::pair<float, ModuleId>::first) - ring.modules.begin();
    for (std::size_t seen = 0; seen < count; ++seen, ++place) {
      const auto [phi, to] = ring.modules[place < count ? place : place - count];
      if (reach < pi && phi + (place < count ? 0 : 2 * pi) > start + 2 * reach) break;
      if (connects(from, outlines_[to.value], step.perhaps_between)) successors.push_back(to);
    }
  }
  std::ranges::sort(successors, {}, &ModuleId::value);
  return successors;
}

}  // namespace driftline::lst
