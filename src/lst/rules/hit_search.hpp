#pragma once

// A track takes the pair of hits, or failing that the single hit, that is likelier to be its own than to be there by
// chance. Its own is Gaussian about the prediction, and strays are uniform at the sensor's density, so the limit on the
// chi-square is 2 ln(odds / strays under the Gaussian). docs/lst-derivations.md#track-following

#include "lst/rules/event_columns.hpp"
#include "tracking/fit/update.hpp"

namespace driftline::lst {

struct HitMatch {
  Stub stub;      ///< It may have no hits.
  bool expected;  ///< The track surely went through the sensors.
  float merit;    ///< Twice the logarithm of the odds that its hits are the track's.
};

/// Starts loading what a search will read, which is rarely in the cache.
DRIFTLINE_RULE void prefetch_hits(const EventColumns& event, ModuleId module) {
  const Range<LocalHitId> anchors = event.hits_in[anchors_of(module)];
  prefetch(event.across.data + anchors.first.value);
  prefetch(event.across.data + anchors.stop.value);
  prefetch(event.along.data + anchors.first.value);
  prefetch(event.along.data + anchors.stop.value);
  prefetch(event.input_hit.data + anchors.first.value);
}

/// Where in a sensor the track's hit should be.
struct PredictedHit {
  float across;
  float along;
  float across_variance;
  float along_variance;

  [[nodiscard]] DRIFTLINE_RULE float chi2_of(const EventColumns& event, LocalHitId hit) const {
    return squared(event.across[hit] - across) / across_variance + squared(event.along[hit] - along) / along_variance;
  }
};

class HitSearch {
  using State = TrackState<float>;
  using Hits = std::array<HitId, 2>;

 public:
  /// `track` must be at the module's anchor sensor.
  DRIFTLINE_RULE HitSearch(const EventColumns& event, ModuleId module, const State& track)
      : event_(event),
        frame_(event.frames[module]),
        hits_{event.hits_in[anchors_of(module)], event.hits_in[partners_of(module)]},
        best_{module, {HitId::none(), HitId::none()}} {
    const Incidence<float> incidence = incidence_of(track, frame_.across, frame_.along, frame_.normal);
    const Vector3<float> offset = track.position - frame_.centre;
    const float across_variance =
        track.variance<State::offset, State::height>(track.leftwards(incidence.across), incidence.across.z);
    const float along_variance =
        track.variance<State::offset, State::height>(track.leftwards(incidence.along), incidence.along.z);
    DRIFTLINE_UNROLL
    for (int sensor = 0; sensor < 2; ++sensor) {
      const float depth = to_float(sensor) * frame_.step;
      predicted_[sensor] = {
          dot(offset, frame_.across) + depth * incidence.slope, dot(offset, frame_.along) + depth * incidence.rise,
          across_variance + frame_.across_variance[sensor], along_variance + frame_.along_variance[sensor]};
    }
    step_variance_ = squared(frame_.pair_error) + squared(frame_.step * incidence.per_depth) *
                                                      track.variance<State::azimuth, State::dip>(
                                                          track.leftwards(incidence.across), incidence.across.z);
  }

  DRIFTLINE_RULE HitMatch run() {
    constexpr float single_share = 0.1F;  // Tuned: a sensor rarely misses a particle that its twin sees.
    const float odds = event_.settings.growth_odds;
    if (!find_pair(odds)) {
      DRIFTLINE_UNROLL
      for (int sensor = 0; sensor < 2; ++sensor) find_single(sensor, single_share * odds);
    }
    const auto is_inside = [](float at, float variance, float half) {
      return magnitude(at) < half && squared(half - magnitude(at)) > variance;
    };
    const PredictedHit& anchor = predicted_[0];
    return {best_,
            is_inside(anchor.across, anchor.across_variance, frame_.half_width) &&
                is_inside(anchor.along, anchor.along_variance, frame_.half_length),
            merit_};
  }

 private:
  /// The number of unrelated hits in the area that the prediction's Gaussian covers.
  [[nodiscard]] DRIFTLINE_RULE float strays_in(int sensor) const {
    const float density = to_float(hits_[sensor].size()) / (4 * frame_.half_width * frame_.half_length);
    return 2 * pi * square_root(predicted_[sensor].across_variance * predicted_[sensor].along_variance) * density;
  }

  /// The chi-square at which a hit is as likely a stray as the track's.
  [[nodiscard]] DRIFTLINE_RULE float chi2_limit(float odds, float strays) const {
    constexpr float twice_log_two = 1.3862944F;  // Derived: from log2 to 2 ln.
    constexpr float fewest_strays = 1e-9F;       // Margin: against a division by zero.
    return minimum(squared(event_.settings.growth_sigmas), twice_log_two * rough_log2(odds / (strays + fewest_strays)));
  }

  DRIFTLINE_RULE bool find_pair(float odds) {
    constexpr float own_partners_per_cm = 3;  // Tuned: a stray often has a partner, however empty the sensor.
    const float partners_per_cm = own_partners_per_cm + to_float(hits_[1].size()) / (4 * frame_.half_width);
    const float limit = chi2_limit(odds, strays_in(0) * square_root(2 * pi * step_variance_) * partners_per_cm);
    const float window = limit * predicted_[0].across_variance;
    for (const LocalHitId anchor : hits_[0]) {
      const float miss = event_.across[anchor] - predicted_[0].across;
      if (squared(miss) >= window) continue;
      const float anchor_chi2 = predicted_[0].chi2_of(event_, anchor);
      if (anchor_chi2 >= limit) continue;
      const float along = event_.along[anchor] + predicted_[1].along - predicted_[0].along;
      for (const LocalHitId partner : hits_[1]) {
        const float step_miss = squared(event_.across[partner] - predicted_[1].across - miss);
        if (step_miss >= limit * step_variance_ || magnitude(event_.along[partner] - along) > frame_.along_reach)
          continue;
        consider({event_.input_hit[anchor], event_.input_hit[partner]},
                 limit - anchor_chi2 - step_miss / step_variance_);
      }
    }
    return merit_ > 0;
  }

  DRIFTLINE_RULE void find_single(int sensor, float odds) {
    const float limit = chi2_limit(odds, strays_in(sensor));
    const float window = limit * predicted_[sensor].across_variance;
    for (const LocalHitId hit : hits_[sensor]) {
      if (squared(event_.across[hit] - predicted_[sensor].across) >= window) continue;
      Hits single{HitId::none(), HitId::none()};
      single[sensor] = event_.input_hit[hit];
      consider(single, limit - predicted_[sensor].chi2_of(event_, hit));
    }
  }

  [[nodiscard]] DRIFTLINE_RULE bool precedes(const Hits& a, const Hits& b) const {
    const auto first = [](const Hits& both) { return both[0].exists() ? both[0] : both[1]; };
    const auto last = [](const Hits& both) { return both[1].exists() ? both[1] : both[0]; };
    return first(a) != first(b) ? event_.precedes(first(a), first(b)) : event_.precedes(last(a), last(b));
  }

  DRIFTLINE_RULE void consider(const Hits& hits, float merit) {
    if (merit > merit_ || (merit == merit_ && merit > 0 && precedes(hits, best_.hits))) {
      merit_ = merit;
      best_.hits = hits;
    }
  }

  const EventColumns& event_;
  const ModuleFrame& frame_;
  std::array<Range<LocalHitId>, 2> hits_;  ///< These two are by sensor.
  std::array<PredictedHit, 2> predicted_{};
  float step_variance_;
  Stub best_;
  float merit_ = 0;
};

}  // namespace driftline::lst
