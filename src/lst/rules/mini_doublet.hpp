#pragma once

// A track above the threshold crosses radius r at no more than asin(max_curvature r / 2 + max_impact / r) to the radial
// direction, which bounds its step between a module's two sensors. This is the pT module of CMS's outer tracker, and
// LST's first stage (arXiv:2207.08207). docs/lst-derivations.md#mini-doublets

#include "lst/rules/claims.hpp"
#include "lst/rules/hit.hpp"

namespace driftline::lst {

template <class F>
struct PartnerWindow {
  F across_low;
  F across_high;
  F along_low;
  F along_high;

  [[nodiscard]] DRIFTLINE_RULE auto holds(const F& across, const F& along) const {
    return across >= across_low && across <= across_high && along > along_low && along < along_high;
  }
};

/// How far a partner lies from the middle of its window, where a straight track would put it: from 0 to 1.
DRIFTLINE_RULE float cost_of(const PartnerWindow<float>& window, float across) {
  constexpr float tiny = 1e-9F;  // Margin, in cm: against a division by zero.
  return magnitude(2 * across - window.across_low - window.across_high) /
         (window.across_high - window.across_low + tiny);
}

/// Where a track through the anchor can cross the other sensor: between the extremes of either charge at the threshold,
/// from either end of the luminous region.
template <class F>
DRIFTLINE_RULE PartnerWindow<F> partner_window(const ModuleFrame<float>& frame, const F& across, const F& along,
                                               const Cuts& cuts) {
  constexpr float off_axis = 1e-3F;      // Margin, in cm: against a division by zero.
  constexpr float largest_sine = 0.95F;  // Margin: a track that curls more is not sought.
  constexpr float grazing = 0.1F;        // Margin: a flatter track would reach the other sensor anywhere, or never.
  constexpr float beyond_all = 1e9F;
  const Vector3<F> position{frame.centre.x + across * frame.across.x + along * frame.along.x,
                            frame.centre.y + across * frame.across.y + along * frame.along.y,
                            frame.centre.z + across * frame.across.z + along * frame.along.z};
  const F radius = transverse(position) + off_axis;
  const F sine = minimum(F(largest_sine), 0.5F * cuts.max_curvature * radius + cuts.max_impact / radius);
  const F cosine = square_root(1.0F - sine * sine);
  const F flattening = 1.0F / arc_stretch(sine);
  const float facing = dot(frame.normal, frame.centre) < 0 ? -1.0F : 1.0F;
  PartnerWindow<F> steps{F(beyond_all), F(-beyond_all), F(beyond_all), F(-beyond_all)};
  DRIFTLINE_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const F turn = corner % 2 == 0 ? sine : -sine;
    const F rise = position.z + (corner < 2 ? cuts.luminous_length : -cuts.luminous_length);
    const Vector3<F> direction{position.x * cosine - position.y * turn, position.y * cosine + position.x * turn,
                               rise * flattening};
    const F path = facing * frame.step / maximum(facing * dot(direction, frame.normal), grazing * radius);
    const F sideways = path * dot(direction, frame.across);
    const F lengthways = path * dot(direction, frame.along);
    steps = {minimum(steps.across_low, sideways), maximum(steps.across_high, sideways),
             minimum(steps.along_low, lengthways), maximum(steps.along_high, lengthways)};
  }
  const float margin = cuts.mini_doublet_sigmas * frame.pair_error;
  return {across + steps.across_low - margin, across + steps.across_high + margin,
          along + steps.along_low - frame.along_reach, along + steps.along_high + frame.along_reach};
}

/// Segments are sought among all pairs of mini-doublets, so a crowded module's hits may each keep fewer.
DRIFTLINE_RULE int mini_doublets_per_hit(const EventColumns& event, ModuleId module) {
  const int share = event.settings.max_mini_doublets_per_module / maximum(event.hits_in[anchors_of(module)].size(), 1);
  return minimum(maximum(share, 1), event.settings.max_mini_doublets_per_hit);
}

/// Whether the seeds' tracks have left the pair for chains to be built on.
template <class IsClaimed>
DRIFTLINE_RULE bool is_left(const EventColumns& event, const HitPair& pair, IsClaimed is_claimed) {
  return !is_claimed(claim_on(event, event.input_hit[pair.from])) ||
         !is_claimed(claim_on(event, event.input_hit[pair.to]));
}

/// Chance combinations grow as the cube of an event's mini-doublets. Past their limit the most bent classes are left
/// out.
inline constexpr int bend_classes = 256;
DRIFTLINE_RULE int bend_class_of(const HitPair& pair) {
  return truncate_to_int(minimum(pair.cost * bend_classes, bend_classes - 1.0F));
}

/// The most bent class that is kept, given how many pairs each has. Adds those beyond to `pruned`.
DRIFTLINE_RULE int last_bend_class(std::span<const std::uint32_t> counts, const Settings& settings,
                                   std::size_t& pruned) {
  int last = 0;
  std::int64_t total = counts[0];
  for (int bend = 1; bend < bend_classes; ++bend) {
    total += counts[bend];
    if (total <= settings.max_mini_doublets_per_event) {
      last = bend;
    } else {
      pruned += counts[bend];
    }
  }
  return last;
}

DRIFTLINE_RULE OrderedPair with_fingerprint(const EventColumns& event, const HitPair& pair) {
  std::uint64_t mixed = 0;
  for (const float value :
       {event.across[pair.from], event.along[pair.from], event.across[pair.to], event.along[pair.to]})
    mixed = (mixed + std::bit_cast<std::uint32_t>(value)) * golden_multiplier;
  return {pair.from, pair.to, static_cast<std::uint32_t>(mixed >> 32), pair.module};
}

/// The canonical order within a module, which everything after inherits whatever the order of the input. Strips give
/// many hits the same coordinates, whereas fingerprints hardly ever tie.
DRIFTLINE_RULE bool mini_doublet_precedes(const EventColumns& event, const OrderedPair& a, const OrderedPair& b) {
  if (a.fingerprint != b.fingerprint) return a.fingerprint < b.fingerprint;
  return a.from != b.from ? event.precedes(event.input_hit[a.from], event.input_hit[b.from])
                          : event.precedes(event.input_hit[a.to], event.input_hit[b.to]);
}

/// Fills its columns. Chains take a hit to lie in its sensor's plane, and only a track's fit reads where it really is.
DRIFTLINE_RULE void describe_mini_doublet(const EventColumns& event, MiniDoubletId id, const OrderedPair& pair) {
  event.mini_doublets[id] = {pair.module, {event.input_hit[pair.from], event.input_hit[pair.to]}};
  event.measurements[id] = measurement_in(event.frames[pair.module], true, true, event.across[pair.from],
                                          event.along[pair.from], event.across[pair.to] - event.across[pair.from]);
}

}  // namespace driftline::lst
