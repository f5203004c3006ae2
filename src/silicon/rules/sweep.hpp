#pragma once

// One pass of the filter through the layers, in either direction. In a layer a track first takes the hits that it is
// known to have there. Where it may search, it then takes the free hit with the most evidence, if that is more than a
// hole has, and after that any in other modules that overlap with it.

#include "silicon/rules/classifier.hpp"
#include "silicon/rules/itinerary.hpp"
#include "silicon/rules/traveller.hpp"

namespace driftline::silicon {

template <class L, class Hits>
class Sweep {
 public:
  using F = L::F;
  using Set = L::Set;

  Traveller<L> track;
  Itinerary<L> known;
  L::template Each<HitList> taken;  ///< In the order of the sweep.
  Agreement<F> agreement;

  DRIFTLINE_RULE Sweep(const EventColumns& event, const Hits& free, float sense)
      : track(event, sense), event_(event), free_(free) {
    constexpr float plenty = 10;
    const F zero(0.0F);
    agreement = {zero, zero, F(plenty), zero, zero, zero, zero, zero, zero, zero, zero};
    for (HitList& list : taken) list.count = 0;
  }

  struct Crossing {
    Set arrived;
    Set with_hit;
  };

  /// Takes those lanes through one more layer. Those that have no known hit left search for one. `searching` do so even
  /// beside a known one. Until the filter `is_settled`, hits say little of how well they agree.
  DRIFTLINE_RULE Crossing cross(Set lanes, Set searching, Set is_settled, bool directly, const F& hole_cost) {
    constexpr float follow_sigmas = 7;  // Tuned.
    constexpr float edge_cost = 1;      // Tuned: for a hole that may be past the layer's end.
    const Set bound = known.bound(lanes);
    const auto [arrived, at_goal] = track.step(lanes, bound, known.next.data(), directly);
    if (!arrived) return {};
    const Window<F> window = track.window_of(track.state, follow_sigmas);
    typename L::template Each<float> densities{};
    for (const int lane : arrived) {
      densities[lane] = event_.log_density(track.layers[lane], L::lane_of(window.place, lane));
      layer_starts_[lane] = taken[lane].count;
    }
    const F density = L::load(densities.data());
    const auto is_inside = track.clearance_of(window, follow_sigmas) > 1.0F;
    const Set in_material = arrived & track.is_in_material();
    const F cost = where(is_inside, hole_cost, minimum(F(edge_cost), hole_cost));

    const Window<F> worthwhile =
        narrowed(window, follow_sigmas, log_crowd_in(window, track.sheet.shape, density), -cost);
    const auto windows = L::template unpack<Window>(worthwhile);
    const Set searchers = first_time_here((arrived - bound) | (at_goal & searching)) & L::set_of(is_sound(worthwhile));
    for (const int lane : searchers) {
      found_[lane].template search<L>(event_, free_, track.layers[lane], windows[lane]);
      for (const HitId hit : found_[lane]) prefetch(&event_.hits[hit]);
    }
    Set with_hit;
    for (Set open = arrived; open;) {
      constexpr float overlap_evidence = 1;  // Tuned: what a second hit in a layer needs.
      Set chosen = known.take_next(event_, open & at_goal, track.layers.data());
      EachHit<L> hits = known.next;
      const Set choosing = (open - chosen) & searchers;
      if (choosing)
        chosen = chosen | choose(choosing, where(L::mask_of(with_hit), F(overlap_evidence), -cost), density, hits);
      for (const int lane : chosen) {
        if (taken[lane].count == HitList::room) chosen = chosen - Set{1U << lane};
      }
      if (!chosen) break;
      const Residual<F> residual = track.residual_of(track.state, gather_clusters<L>(event_, hits.data()));
      record(chosen, is_settled, chosen - with_hit, residual, density);
      track.take(chosen, residual);
      for (const int lane : chosen) {
        taken_layers_[lane][taken[lane].count] = track.layers[lane];
        taken[lane].add(hits[lane]);
      }
      with_hit = with_hit | chosen;
      open = chosen;
    }

    const auto is_hit = L::mask_of(with_hit);
    const auto is_hole = L::mask_of(arrived - with_hit) && is_inside;
    agreement.holes = agreement.holes + where(is_hit, agreement.trailing_holes, F(0.0F));
    agreement.trailing_holes = where(is_hit, F(0.0F), agreement.trailing_holes + where(is_hole, F(1.0F), F(0.0F)));
    agreement.evidence = agreement.evidence - where(is_hole, hole_cost, F(0.0F));
    track.scatter(with_hit | in_material, track.state);
    return {arrived, with_hit};
  }

 private:
  static constexpr int most_hits = 16;

  /// Where two layers touch, a corrected track may meet one of them again, and would take its hit twice.
  [[nodiscard]] DRIFTLINE_RULE Set first_time_here(Set lanes) const {
    Set again;
    for (const int lane : lanes) {
      for (int own = 0; own < taken[lane].count; ++own) again.add(lane, taken_layers_[lane][own] == track.layers[lane]);
    }
    return lanes - again;
  }

  /// Those lanes that have a hit with more than `least` evidence. Hits that can no longer be chosen leave their lists.
  DRIFTLINE_RULE Set choose(Set lanes, const F& least, const F& density, EachHit<L>& choices) {
    constexpr float most_chi2 = 70;  // Tuned.
    typename L::template Each<int> kept{};
    for (const int lane : lanes) drop_used_modules(lane);
    F best = least;
    Set chosen;
    for (int rank = 0;; ++rank) {
      Set trying;
      EachHit<L> hits{};
      for (const int lane : lanes) {
        trying.add(lane, rank < found_[lane].count);
        hits[lane] = trying.has(lane) ? found_[lane].ids[rank] : HitId{0};
      }
      if (!trying) break;
      const Residual<F> residual = track.residual_of(track.state, gather_clusters<L>(event_, hits.data()));
      const F evidence = residual.evidence(density);
      const Set near = trying & L::set_of(residual.chi2 < most_chi2);
      for (const int lane : near) found_[lane].ids[kept[lane]++] = hits[lane];
      const Set possible = near & L::set_of(evidence > least);
      L::assign(possible & chosen, agreement.ambiguity, agreement.ambiguity + 1.0F);
      const Set better = possible & L::set_of(evidence > best);
      L::assign(better, best, evidence);
      for (const int lane : better) choices[lane] = hits[lane];
      chosen = chosen | better;
    }
    for (const int lane : lanes) found_[lane].count = kept[lane];
    return chosen;
  }

  DRIFTLINE_RULE void drop_used_modules(int lane) {
    WindowHits<most_hits>& found = found_[lane];
    for (int own = layer_starts_[lane]; own < taken[lane].count; ++own) {
      const float module = event_.hits[taken[lane].ids[own]].module;
      int kept = 0;
      for (const HitId hit : found) {
        found.ids[kept] = hit;
        kept += event_.hits[hit].module != module ? 1 : 0;
      }
      found.count = kept;
    }
  }

  DRIFTLINE_RULE void record(Set lanes, Set is_settled, Set first_in_layer, const Residual<F>& residual,
                             const F& density) {
    const auto counts = L::mask_of(is_settled | (lanes - first_in_layer));
    const F evidence = where(counts, residual.evidence(density), residual.shape.evidence());
    const F chi2 = where(counts, softened(residual.chi2), F(0.0F));
    const F shape_chi2 = softened(residual.shape.chi2());
    Agreement<F> next = agreement;
    next.layers = next.layers + where(L::mask_of(first_in_layer), F(1.0F), F(0.0F));
    next.evidence = next.evidence + evidence;
    next.least_evidence = where(counts && evidence < next.least_evidence, evidence, next.least_evidence);
    next.chi2 = next.chi2 + chi2;
    next.worst_chi2 = maximum(next.worst_chi2, chi2);
    next.shape_chi2 = next.shape_chi2 + shape_chi2;
    next.worst_shape_chi2 = maximum(next.worst_shape_chi2, shape_chi2);
    next.cluster_length = next.cluster_length + residual.shape.length;
    L::assign(lanes, agreement, next);
    track.learn_roughness(first_in_layer & is_settled, residual.chi2);
  }

  const EventColumns& event_;
  const Hits& free_;
  L::template Each<WindowHits<most_hits>> found_;
  LayerId taken_layers_[L::count][HitList::room];
  L::template Each<int> layer_starts_{};  ///< Among those taken.
};

}  // namespace driftline::silicon
