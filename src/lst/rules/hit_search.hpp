#pragma once

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

struct HitMatch {
  Crossing crossing;  ///< Both hits are -1 if there are none.
  bool expected;      ///< The track surely went through the sensors.
};

/// Starts loading what a search will read, which is rarely in the cache.
DRIFTLINE_RULE void prefetch_hits(const EventColumns& scene, std::size_t module) {
  const Range anchors = scene.hits_in_slot[2 * module];
  prefetch(scene.across.data() + anchors.first);
  prefetch(scene.across.data() + anchors.end);
  prefetch(scene.along.data() + anchors.first);
  prefetch(scene.along.data() + anchors.end);
  prefetch(scene.hit_index.data() + anchors.first);
}

/// Where in a sensor the track's hit should be.
struct PredictedHit {
  float across;
  float along;
  float across_variance;
  float along_variance;

  [[nodiscard]] DRIFTLINE_RULE float chi2_of(const EventColumns& scene, std::int32_t place) const {
    return squared(scene.across[place] - across) / across_variance +
           squared(scene.along[place] - along) / along_variance;
  }
};

/// Finds the pair of hits, or failing that the single hit, that is likelier to be the track's than to be there by
/// chance.
class HitSearch {
  using Filter = TrackState<float>;

 public:
  /// `track` must be at the module's anchor sensor.
  DRIFTLINE_RULE HitSearch(const EventColumns& scene, std::int32_t module, const Filter& track)
      : scene_(scene),
        frame_(scene.frames[module]),
        ranges_{scene.hits_in_slot[std::size_t{2} * module], scene.hits_in_slot[std::size_t{2} * module + 1]},
        best_{module, {-1, -1}} {
    const Incidence<float> incidence = incidence_of(track, frame_.across, frame_.along, frame_.normal);
    const Vector3<float> offset = track.position - frame_.centre;
    const float across_variance =
        track.variance<Filter::offset, Filter::height>(track.leftwards(incidence.across), incidence.across.z);
    const float along_variance =
        track.variance<Filter::offset, Filter::height>(track.leftwards(incidence.along), incidence.along.z);
    DRIFTLINE_UNROLL
    for (int sensor = 0; sensor < 2; ++sensor) {
      const float depth = to_float(sensor) * frame_.step;
      forecasts_[sensor] = {
          dot(offset, frame_.across) + depth * incidence.slope, dot(offset, frame_.along) + depth * incidence.rise,
          across_variance + frame_.across_variance[sensor], along_variance + frame_.along_variance[sensor]};
    }
    step_variance_ = squared(frame_.pair_error) + squared(frame_.step * incidence.per_depth) *
                                                      track.variance<Filter::azimuth, Filter::dip>(
                                                          track.leftwards(incidence.across), incidence.across.z);
  }

  DRIFTLINE_RULE HitMatch run() {
    const float odds = scene_.settings.growth_odds;
    if (!find_pair(odds)) {
      // A sensor rarely misses a particle that its twin sees.
      constexpr float single_share = 0.1F;
      DRIFTLINE_UNROLL
      for (int sensor = 0; sensor < 2; ++sensor) find_single(sensor, single_share * odds);
    }
    const auto is_inside = [](float at, float variance, float half) {
      return magnitude(at) < half && squared(half - magnitude(at)) > variance;
    };
    const PredictedHit& anchor = forecasts_[0];
    return {best_, is_inside(anchor.across, anchor.across_variance, frame_.half_width) &&
                       is_inside(anchor.along, anchor.along_variance, frame_.half_length)};
  }

 private:
  /// The number of unrelated hits in the area that the forecast's Gaussian covers.
  [[nodiscard]] DRIFTLINE_RULE float strays_in(int sensor) const {
    const float density = to_float(ranges_[sensor].size()) / (4 * frame_.half_width * frame_.half_length);
    return 2 * pi * square_root(forecasts_[sensor].across_variance * forecasts_[sensor].along_variance) * density;
  }

  /// The chi-square at which a hit is as likely a stray as the track's.
  [[nodiscard]] DRIFTLINE_RULE float chi2_limit(float odds, float strays) const {
    constexpr float twice_log_two = 1.3862944F;
    return minimum(squared(scene_.settings.growth_sigmas), twice_log_two * rough_log2(odds / (strays + 1e-9F)));
  }

  DRIFTLINE_RULE bool find_pair(float odds) {
    // A stray often has a partner of its own, however empty the sensor.
    constexpr float own_partners_per_cm = 3;
    const float partners_per_cm = own_partners_per_cm + to_float(ranges_[1].size()) / (4 * frame_.half_width);
    const float limit = chi2_limit(odds, strays_in(0) * square_root(2 * pi * step_variance_) * partners_per_cm);
    const float window = limit * forecasts_[0].across_variance;
    for (std::int32_t anchor = ranges_[0].first; anchor < ranges_[0].end; ++anchor) {
      const float miss = scene_.across[anchor] - forecasts_[0].across;
      if (squared(miss) >= window) continue;
      const float anchor_chi2 = forecasts_[0].chi2_of(scene_, anchor);
      if (anchor_chi2 >= limit) continue;
      const float along = scene_.along[anchor] + forecasts_[1].along - forecasts_[0].along;
      for (std::int32_t partner = ranges_[1].first; partner < ranges_[1].end; ++partner) {
        const float step_miss = squared(scene_.across[partner] - forecasts_[1].across - miss);
        if (step_miss >= limit * step_variance_ || magnitude(scene_.along[partner] - along) > frame_.along_reach)
          continue;
        consider({scene_.hit_index[anchor], scene_.hit_index[partner]},
                 limit - anchor_chi2 - step_miss / step_variance_);
      }
    }
    return merit_ > 0;
  }

  DRIFTLINE_RULE void find_single(int sensor, float odds) {
    const float limit = chi2_limit(odds, strays_in(sensor));
    const float window = limit * forecasts_[sensor].across_variance;
    for (std::int32_t place = ranges_[sensor].first; place < ranges_[sensor].end; ++place) {
      if (squared(scene_.across[place] - forecasts_[sensor].across) >= window) continue;
      std::array<std::int32_t, 2> single{-1, -1};
      single[sensor] = scene_.hit_index[place];
      consider(single, limit - forecasts_[sensor].chi2_of(scene_, place));
    }
  }

  [[nodiscard]] DRIFTLINE_RULE bool precedes(const std::array<std::int32_t, 2>& a,
                                             const std::array<std::int32_t, 2>& b) const {
    const auto first = [](const std::array<std::int32_t, 2>& both) { return both[0] < 0 ? both[1] : both[0]; };
    const auto last = [](const std::array<std::int32_t, 2>& both) { return both[1] < 0 ? both[0] : both[1]; };
    return first(a) != first(b) ? scene_.precedes(first(a), first(b)) : scene_.precedes(last(a), last(b));
  }

  DRIFTLINE_RULE void consider(const std::array<std::int32_t, 2>& hits, float merit) {
    if (merit > merit_ || (merit == merit_ && merit > 0 && precedes(hits, best_.hits))) {
      merit_ = merit;
      best_.hits = hits;
    }
  }

  const EventColumns& scene_;
  const ModuleFrame& frame_;
  std::array<Range, 2> ranges_;  ///< These two are by sensor.
  std::array<PredictedHit, 2> forecasts_{};
  float step_variance_;
  Crossing best_;
  float merit_ = 0;
};

}  // namespace driftline::lst
