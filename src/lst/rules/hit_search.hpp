#pragma once

// A track takes the pair of hits, or failing that the single hit, that is likelier to be its own than to be there by
// chance. Its own is Gaussian about the prediction, and strays are uniform at the sensor's density, so the limit on the
// chi-square is 2 ln(odds / strays under the Gaussian). docs/lst-derivations.md#track-following

#include "core/passing.hpp"
#include "lst/rules/event_columns.hpp"
#include "tracking/fit/update.hpp"

namespace driftline::lst {

/// Starts loading what a search will read, which is rarely in the cache.
DRIFTLINE_RULE void prefetch_frame(const EventColumns& event, ModuleId module) {
  prefetch(&event.frames[module]);
  prefetch(&event.frames[module].half_length);
  prefetch(&event.hits_in.starts[partners_of(module)]);
}
DRIFTLINE_RULE void prefetch_hits(const EventColumns& event, ModuleId module) {
  const Range<LocalHitId> anchors = event.hits_in[anchors_of(module)];
  const int stop = event.hits_in[partners_of(module)].stop.value;
  for (const int hit : {anchors.first.value, anchors.stop.value, stop}) {
    prefetch(event.across.data + hit);
    prefetch(event.along.data + hit);
    prefetch(event.input_hit.data + hit);
  }
  prefetch(&event.frames[module].along_variance[1]);
  prefetch(&event.module_surroundings[module]);
}

/// Where in a sensor the track's hit should be.
template <class F>
struct PredictedHit {
  F across;
  F along;
  F across_weight;  ///< One over the variance.
  F along_weight;
  F chi2_limit;  ///< For a single hit.
};

template <class F>
struct PredictedHits {
  PredictedHit<F> in[2];  ///< By sensor.
  F step_weight;          ///< Of the distance across the strips between the two.
  F along_reach;
  F chi2_limit;  ///< For a pair.
};

/// `track` must be at the module's anchor sensor. `hit_counts` are by sensor.
template <class F>
DRIFTLINE_RULE PredictedHits<F> predict_hits(const TrackState<F>& track, const Incidence<F>& incidence,
                                             const ModuleFrame<F>& frame, const F (&hit_counts)[2],
                                             const Settings& settings) {
  using T = TrackState<F>;
  constexpr float twice_log_two = 1.3862944F;  // Derived: from log2 to 2 ln.
  constexpr float fewest_strays = 1e-9F;       // Margin: against a division by zero.
  constexpr float single_share = 0.1F;         // Tuned: a sensor rarely misses a particle that its twin sees.
  constexpr float own_partners_per_cm = 3;     // Tuned: a stray often has a partner, however empty the sensor.
  const Vector3<F> offset = track.position - frame.centre;
  const F leftwards = track.leftwards(incidence.across);
  const F across_variance = track.template variance<T::offset, T::height>(leftwards, incidence.across.z);
  const F along_variance =
      track.template variance<T::offset, T::height>(track.leftwards(incidence.along), incidence.along.z);
  const F step_variance =
      squared(frame.pair_error) + squared(frame.step * incidence.per_depth) *
                                      track.template variance<T::azimuth, T::dip>(leftwards, incidence.across.z);
  const F per_area = 0.25F / (frame.half_width * frame.half_length);
  const F largest_chi2(squared(settings.growth_sigmas));
  PredictedHits<F> predicted;
  DRIFTLINE_UNROLL
  for (int sensor = 0; sensor < 2; ++sensor) {
    const F depth = to_float(sensor) * frame.step;
    const F across = across_variance + frame.across_variance[sensor];
    const F along = along_variance + frame.along_variance[sensor];
    // The number of unrelated hits in the area that the prediction's Gaussian covers.
    const F strays = 2 * pi * square_root(across * along) * hit_counts[sensor] * per_area;
    const F per_both = 1.0F / (across * along);
    predicted.in[sensor] = {dot(offset, frame.across) + depth * incidence.slope,
                            dot(offset, frame.along) + depth * incidence.rise, along * per_both, across * per_both,
                            minimum(largest_chi2, twice_log_two * rough_log2(single_share * settings.growth_odds /
                                                                             (strays + fewest_strays)))};
    if (sensor > 0) continue;
    const F partners_per_cm = own_partners_per_cm + hit_counts[1] * per_area * frame.half_length;
    const F stray_pairs = strays * square_root(2 * pi * step_variance) * partners_per_cm;
    predicted.chi2_limit =
        minimum(largest_chi2, twice_log_two * rough_log2(settings.growth_odds / (stray_pairs + fewest_strays)));
  }
  predicted.step_weight = 1.0F / step_variance;
  predicted.along_reach = frame.along_reach;
  return predicted;
}

/// Whether the track surely went through the sensors.
template <class F>
DRIFTLINE_RULE auto is_expected(const PredictedHit<F>& anchor, const ModuleFrame<F>& frame) {
  const F across = frame.half_width - magnitude(anchor.across);
  const F along = frame.half_length - magnitude(anchor.along);
  return across * magnitude(across) * anchor.across_weight > 1.0F &&
         along * magnitude(along) * anchor.along_weight > 1.0F;
}

struct HitMatch {
  std::array<LocalHitId, 2> hits{LocalHitId::none(), LocalHitId::none()};
  float merit = 0;  ///< Twice the logarithm of the odds that they are the track's, and 0 if there are none.
};

/// For one of the lanes' tracks, a vector's or a team's worth of hits at a time.
template <class L>
class HitSearch {
  using F = L::F;
  using Hits = std::array<LocalHitId, 2>;

 public:
  DRIFTLINE_RULE HitSearch(const EventColumns& event, ModuleId module, const PredictedHits<F>& predicted, int lane)
      : event_(event),
        predicted_(predicted),
        lane_(lane),
        hits_{event.hits_in[anchors_of(module)], event.hits_in[partners_of(module)]} {}

  DRIFTLINE_RULE HitMatch run() {
    const float pair_limit = own(predicted_.chi2_limit);
    const float single_limit = own(predicted_.in[0].chi2_limit);
    for_each_within(maximum(pair_limit, single_limit), 0, [&](LocalHitId anchor, float chi2) {
      consider(single_, {anchor, LocalHitId::none()}, single_limit - chi2);
      if (chi2 < pair_limit) find_partner(anchor, pair_limit - chi2);
    });
    if (pair_.merit > 0) return pair_;
    const float partner_limit = own(predicted_.in[1].chi2_limit);
    for_each_within(partner_limit, 1, [&](LocalHitId partner, float chi2) {
      consider(single_, {LocalHitId::none(), partner}, partner_limit - chi2);
    });
    return single_;
  }

 private:
  [[nodiscard]] DRIFTLINE_RULE float own(const F& values) const { return L::lane_of(values, lane_); }

  /// Calls visit(hit, chi2) for those of a sensor whose chi-square is under `limit`.
  template <class Visit>
  DRIFTLINE_RULE void for_each_within(float limit, int sensor, Visit visit) const {
    if (limit <= 0) return;
    const PredictedHit<F>& hit = predicted_.in[sensor];
    const auto probe = [&](LocalHitId first) DRIFTLINE_RULE_LAMBDA {
      const F chi2 = squared(L::load(&event_.across[first]) - own(hit.across)) * own(hit.across_weight) +
                     squared(L::load(&event_.along[first]) - own(hit.along)) * own(hit.along_weight);
      return Probed<F>{chi2 < limit, chi2};
    };
    for_each_passing<L>(hits_[sensor], probe, visit);
  }

  DRIFTLINE_RULE void find_partner(LocalHitId anchor, float anchor_merit) {
    const float across = event_.across[anchor] + (own(predicted_.in[1].across) - own(predicted_.in[0].across));
    const float along = event_.along[anchor] + (own(predicted_.in[1].along) - own(predicted_.in[0].along));
    const auto probe = [&](LocalHitId first) DRIFTLINE_RULE_LAMBDA {
      const F merit = anchor_merit - squared(L::load(&event_.across[first]) - across) * own(predicted_.step_weight);
      const auto is_abreast = magnitude(L::load(&event_.along[first]) - along) <= own(predicted_.along_reach);
      return Probed<F>{merit > 0.0F && is_abreast, merit};
    };
    for_each_passing<L>(hits_[1], probe,
                        [&](LocalHitId partner, float merit) { consider(pair_, {anchor, partner}, merit); });
  }

  [[nodiscard]] DRIFTLINE_RULE bool precedes(const Hits& a, const Hits& b) const {
    const auto first = [&](const Hits& both) { return event_.input_hit[both[0].exists() ? both[0] : both[1]]; };
    const auto last = [&](const Hits& both) { return event_.input_hit[both[1].exists() ? both[1] : both[0]]; };
    return first(a) != first(b) ? event_.precedes(first(a), first(b)) : event_.precedes(last(a), last(b));
  }

  DRIFTLINE_RULE void consider(HitMatch& best, const Hits& hits, float merit) const {
    if (merit > best.merit || (merit == best.merit && merit > 0 && precedes(hits, best.hits))) best = {hits, merit};
  }

  const EventColumns& event_;
  const PredictedHits<F>& predicted_;
  int lane_;
  std::array<Range<LocalHitId>, 2> hits_;  ///< By sensor.
  HitMatch pair_;
  HitMatch single_;
};

}  // namespace driftline::lst
