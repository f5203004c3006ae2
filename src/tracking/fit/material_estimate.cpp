#include "tracking/fit/material_estimate.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::tracking {
namespace {

// The hits' errors are components too, or any fault in them would be taken for material.
enum Component : std::uint8_t { outer_across, seed_across, seed_along, first_region };
int thickness_of(int region) { return first_region + 2 * region; }
int gap_of(int region) { return thickness_of(region) + 1; }

/// Two sums of the likelihood, or their changes.
struct Sums {
  double chi2 = 0;
  double log_variance = 0;
};

/// A track with the present amounts, of which one may be raised.
struct Trial {
  static constexpr float step = 1.2F;  // Margin: far above the rounding of a fit.

  const SampleTrack& track;
  std::span<const float> amounts;
  int raised = -1;

  [[nodiscard]] float amount_of(int component) const { return amounts[component] * (component == raised ? step : 1); }

  Measurement<float> operator[](int index) const {
    Measurement<float> measured = track.points[index].measured;
    measured.across_variance *= amount_of(index < track.seed_hits ? seed_across : outer_across);
    if (index < track.seed_hits) measured.along_variance *= amount_of(seed_along);
    return measured;
  }
  [[nodiscard]] Surroundings<float> surroundings(int index) const {
    const SampleTrack::Point& point = track.points[index];
    return {point.thickness_region < 0 ? 0 : amount_of(thickness_of(point.thickness_region)),
            point.gap_region < 0 ? 0 : amount_of(gap_of(point.gap_region)), point.field};
  }

  static float inner_gap() { return 0; }

  [[nodiscard]] Sums sums(const FitModel& model) const {
    constexpr float tail = 9;               // Tuned: errors are to describe the core, within 3 sigma,
    constexpr double share_in_core = 0.97;  // Derived: which holds this much of a Gaussian's variance.
    Sums total;
    const auto add = [&](const HitInnovations<float>& hit) {
      total.chi2 += (std::min(hit.across.chi2, tail) + std::min(hit.along.chi2, tail)) / share_in_core;
      total.log_variance += logarithm(hit.across.variance * hit.along.variance);
    };
    fit_track<float>(*this, {static_cast<int>(track.points.size()), track.seed_hits}, (*this)[track.middle], nullptr,
                     {}, model, add);
    return total;
  }
};

std::vector<int> components_of(const SampleTrack& track) {
  std::vector<int> own{outer_across, seed_across, seed_along};
  for (const SampleTrack::Point& point : track.points) {
    if (point.thickness_region >= 0) own.push_back(thickness_of(point.thickness_region));
    if (point.gap_region >= 0) own.push_back(gap_of(point.gap_region));
  }
  std::ranges::sort(own);
  own.erase(std::ranges::unique(own).begin(), own.end());
  return own;
}

/// By how much each sum changes with the logarithm of each amount. Parts are added in order, whatever the threads.
std::vector<Sums> slopes_of(std::span<const SampleTrack> tracks, std::span<const float> amounts, const FitModel& model,
                            const Executor& executor) {
  constexpr std::size_t parts = 16;
  const double per_step = 1 / logarithm(Trial::step);
  std::vector<std::vector<Sums>> slopes(parts, std::vector<Sums>(amounts.size()));
  executor.for_each(parts, [&](std::size_t part) {
    for (std::size_t index = part; index < tracks.size(); index += parts) {
      const Sums now = Trial{tracks[index], amounts}.sums(model);
      for (const int component : components_of(tracks[index])) {
        const Sums raised = Trial{tracks[index], amounts, component}.sums(model);
        if (!std::isfinite(raised.chi2 + raised.log_variance + now.chi2 + now.log_variance)) continue;
        slopes[part][component].chi2 += (raised.chi2 - now.chi2) * per_step;
        slopes[part][component].log_variance += (raised.log_variance - now.log_variance) * per_step;
      }
    }
  });
  for (std::size_t part = 1; part < parts; ++part) {
    for (std::size_t component = 0; component < amounts.size(); ++component) {
      slopes[0][component].chi2 += slopes[part][component].chi2;
      slopes[0][component].log_variance += slopes[part][component].log_variance;
    }
  }
  return slopes[0];
}

}  // namespace

std::vector<RegionMaterial> estimate_material(std::span<const SampleTrack> tracks,
                                              const std::vector<RegionMaterial>& regions, const FitModel& model,
                                              const Executor& executor) {
  constexpr int rounds = 16;            // Tuned: by then only the share between a module and its gap still drifts.
  constexpr double guess_weight = 4;    // Tuned, in degrees of freedom.
  constexpr double largest_factor = 2;  // Margin: in one round.
  constexpr RegionMaterial least{0.01F, 3e-4F};  // Margin: scaling hardly raises an amount that has no effect.
  std::vector<float> guess(first_region, 1);
  for (const auto& [thickness, gap] : regions)
    guess.insert(guess.end(), {std::max(thickness, least.thickness), std::max(gap, least.gap)});
  std::vector<float> amounts = guess;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Sums> slopes = slopes_of(tracks, amounts, model, executor);
    for (std::size_t component = 0; component < amounts.size(); ++component) {
      const double seen = guess_weight * guess[component] / amounts[component] - slopes[component].chi2;
      const double expected = guess_weight + std::max(slopes[component].log_variance, 0.0);
      amounts[component] *= static_cast<float>(std::clamp(seen / expected, 1 / largest_factor, largest_factor));
    }
  }
  std::vector<RegionMaterial> found(regions.size());
  for (int region = 0; region < std::ssize(regions); ++region)
    found[region] = {amounts[thickness_of(region)], amounts[gap_of(region)]};
  return found;
}

}  // namespace driftline::tracking
