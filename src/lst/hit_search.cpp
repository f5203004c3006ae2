#include "lst/hit_search.hpp"

#include <algorithm>

namespace driftline::lst {
namespace {

using Filter = Trajectory<float>;

/// Where in a sensor the track's hit should be.
struct Forecast {
  float across;
  float along;
  float across_variance;
  float along_variance;

  [[nodiscard]] float chi2_of(const LocalHits& hits, std::int32_t place) const {
    return squared(hits.across[place] - across) / across_variance + squared(hits.along[place] - along) / along_variance;
  }
};

class Search {
 public:
  Search(const Job& job, std::int32_t module, const Filter& track)
      : job_(job),
        hits_(job.work.hits),
        frame_(job.setup.frames[module]),
        ranges_{job.work.hits_in_slot[std::size_t{2} * module], job.work.hits_in_slot[std::size_t{2} * module + 1]},
        best_{module, {-1, -1}} {
    const Incidence<float> incidence = incidence_of(track, frame_.across, frame_.along, frame_.normal);
    const Vector3<float> offset = track.position - frame_.centre;
    const float across_variance =
        track.variance<Filter::offset, Filter::height>(track.leftwards(incidence.across), incidence.across.z);
    const float along_variance =
        track.variance<Filter::offset, Filter::height>(track.leftwards(incidence.along), incidence.along.z);
    for (const int sensor : {0, 1}) {
      const float depth = to_float(sensor) * frame_.step;
      forecasts_[sensor] = {
          dot(offset, frame_.across) + depth * incidence.slope, dot(offset, frame_.along) + depth * incidence.rise,
          across_variance + frame_.across_variance[sensor], along_variance + frame_.along_variance[sensor]};
    }
    step_variance_ = squared(frame_.pair_error) + squared(frame_.step * incidence.per_depth) *
                                                      track.variance<Filter::azimuth, Filter::dip>(
                                                          track.leftwards(incidence.across), incidence.across.z);
  }

  Finding run() {
    const float odds = job_.setup.settings.growth_odds;
    if (!find_pair(odds)) {
      // A sensor rarely misses a particle that its twin sees.
      constexpr float single_share = 0.1F;
      for (const int sensor : {0, 1}) find_single(sensor, single_share * odds);
    }
    const auto is_inside = [](float at, float variance, float half) {
      return magnitude(at) < half && squared(half - magnitude(at)) > variance;
    };
    const Forecast& anchor = forecasts_[0];
    return {best_, is_inside(anchor.across, anchor.across_variance, frame_.half_width) &&
                       is_inside(anchor.along, anchor.along_variance, frame_.half_length)};
  }

 private:
  /// The number of unrelated hits in the area that the forecast's Gaussian covers.
  [[nodiscard]] float strays_in(int sensor) const {
    const float density = to_float(ranges_[sensor].size()) / (4 * frame_.half_width * frame_.half_length);
    return 2 * pi * square_root(forecasts_[sensor].across_variance * forecasts_[sensor].along_variance) * density;
  }

  /// The chi-square at which a hit is as likely a stray as the track's.
  [[nodiscard]] float chi2_limit(float odds, float strays) const {
    constexpr float twice_log_two = 1.3862944F;
    return std::min(squared(job_.setup.settings.growth_sigmas), twice_log_two * rough_log2(odds / (strays + 1e-9F)));
  }

  bool find_pair(float odds) {
    // A stray often has a partner of its own, however empty the sensor.
    constexpr float own_partners_per_cm = 3;
    const float partners_per_cm = own_partners_per_cm + to_float(ranges_[1].size()) / (4 * frame_.half_width);
    const float limit = chi2_limit(odds, strays_in(0) * square_root(2 * pi * step_variance_) * partners_per_cm);
    const float window = limit * forecasts_[0].across_variance;
    for (std::int32_t anchor = ranges_[0].first; anchor < ranges_[0].end; ++anchor) {
      const float miss = hits_.across[anchor] - forecasts_[0].across;
      if (squared(miss) >= window) continue;
      const float anchor_chi2 = forecasts_[0].chi2_of(hits_, anchor);
      if (anchor_chi2 >= limit) continue;
      const float along = hits_.along[anchor] + forecasts_[1].along - forecasts_[0].along;
      for (std::int32_t partner = ranges_[1].first; partner < ranges_[1].end; ++partner) {
        const float step_miss = squared(hits_.across[partner] - forecasts_[1].across - miss);
        if (step_miss >= limit * step_variance_ || magnitude(hits_.along[partner] - along) > frame_.along_reach)
          continue;
        consider({hits_.index[anchor], hits_.index[partner]}, limit - anchor_chi2 - step_miss / step_variance_);
      }
    }
    return merit_ > 0;
  }

  void find_single(int sensor, float odds) {
    const float limit = chi2_limit(odds, strays_in(sensor));
    const float window = limit * forecasts_[sensor].across_variance;
    for (std::int32_t place = ranges_[sensor].first; place < ranges_[sensor].end; ++place) {
      if (squared(hits_.across[place] - forecasts_[sensor].across) >= window) continue;
      std::array<std::int32_t, 2> single{-1, -1};
      single[sensor] = hits_.index[place];
      consider(single, limit - forecasts_[sensor].chi2_of(hits_, place));
    }
  }

  void consider(const std::array<std::int32_t, 2>& hits, float merit) {
    const auto key = [&](const std::array<std::int32_t, 2>& both) {
      return std::tuple(canonical_key(job_.event, both[both[0] < 0 ? 1 : 0]),
                        canonical_key(job_.event, both[both[1] < 0 ? 0 : 1]));
    };
    if (merit > merit_ || (merit == merit_ && merit > 0 && key(hits) < key(best_.hits))) {
      merit_ = merit;
      best_.hits = hits;
    }
  }

  const Job& job_;
  const LocalHits& hits_;
  const ModuleFrame& frame_;
  std::array<Range, 2> ranges_;  ///< These two are by sensor.
  std::array<Forecast, 2> forecasts_{};
  float step_variance_;
  Crossing best_;
  float merit_ = 0;
};

}  // namespace

Finding search_module(const Job& job, std::int32_t module, const Trajectory<float>& track) {
  return Search(job, module, track).run();
}

}  // namespace driftline::lst
