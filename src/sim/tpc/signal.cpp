#include "sim/tpc/signal.hpp"

#include <algorithm>

namespace driftline::sim {
namespace {

// Neon with carbon dioxide and nitrogen, read out by GEMs.
constexpr double most_electrons_per_collision = 300;
constexpr double usual_transverse_diffusion = 0.0209;
constexpr double usual_longitudinal_diffusion = 0.0221;

double scattered(double value, const TpcSettings& settings, Random& random) {
  return value * std::exp(settings.spread * random.normal());
}

}  // namespace

Response::Response(const TpcSettings& settings, Random random)
    : collisions(settings.collisions),
      landau_tail(settings.landau_tail),
      gain(scattered(settings.gain, settings, random)),
      transverse_diffusion(scattered(usual_transverse_diffusion * settings.diffusion, settings, random)),
      longitudinal_diffusion(scattered(usual_longitudinal_diffusion * settings.diffusion, settings, random)),
      pad_response(std::min(scattered(settings.pad_response, settings, random), 1.0)) {}

double Signal::mean_time(const Helix& helix, const Passage& passage, const Shaper& shaper) {
  return helix.start_time + passage.drift / drift_per_bin + shaper.mean_delay();
}

Signal::Signal(const tpc::PadRow& row, const Helix& helix, const Passage& passage, const Response& response,
               const Shaper& shaper, Random& random)
    : crossing_{.position = {.pad = passage.y / row.pad_width + (row.pads - 1) / 2.0,
                             .time = mean_time(helix, passage, shaper)},
                .track = passage.track,
                .looper = helix.looper},
      pad_response_(response.pad_response),
      corner_pad_(static_cast<int>(crossing_.position.pad) - reach),
      corner_time_(static_cast<int>(crossing_.position.time) - reach) {
  const double column_spread = response.transverse_diffusion * std::sqrt(passage.drift) / row.pad_width;
  const double line_spread = response.longitudinal_diffusion * std::sqrt(passage.drift) / drift_per_bin;
  const double mean_step =
      1 / (response.collisions * helix.ionisation * std::hypot(1.0, passage.y_per_x, passage.z_per_x));
  double x = -row.pad_height / 2;
  while ((x += mean_step * random.exponential()) < row.pad_height / 2) {
    const double column = crossing_.position.pad - corner_pad_ + x * passage.y_per_x / row.pad_width;
    const double line =
        crossing_.position.time - shaper.mean_delay() - corner_time_ - x * passage.z_per_x / drift_per_bin;
    // Rutherford's 1 / E^2 spectrum, which gives the sum its Landau tail.
    const int electrons =
        static_cast<int>(std::clamp(response.landau_tail / random.uniform(), 1.0, most_electrons_per_collision));
    for (int electron = 0; electron < electrons; ++electron) {
      const double landing_column = column + column_spread * random.normal();
      const double landing_line = line + line_spread * random.normal();
      add_electron(landing_column, landing_line, static_cast<float>(response.gain * random.exponential()), shaper);
    }
  }
}

void Signal::add_electron(double column, double line, float charge, const Shaper& shaper) {
  const int pulse_bins = shaper.bins();
  if (column < 0 || column >= size - 1 || line < 0 || line >= size - pulse_bins) return;
  const int left = static_cast<int>(column);
  const int before = static_cast<int>(line);
  const auto right_share = static_cast<float>(std::clamp(0.5 + (column - left - 0.5) / pad_response_, 0.0, 1.0));
  const std::span<const float> pulse = shaper.pulse(line - before);
  for (int bin = 0; bin < pulse_bins; ++bin) {
    patch_[before + 1 + bin][left] += charge * pulse[bin] * (1 - right_share);
    patch_[before + 1 + bin][left + 1] += charge * pulse[bin] * right_share;
  }
  first_line_ = std::min(first_line_, before + 1);
  end_line_ = std::max(end_line_, before + 1 + pulse_bins);
  first_column_ = std::min(first_column_, left);
  end_column_ = std::max(end_column_, left + 2);
}

truth::RowCrossing Signal::truth() const {
  truth::RowCrossing crossing = crossing_;
  double total = 0;
  std::array<double, 2> first{};
  std::array<double, 2> second{};
  for_each_cell([&](int pad, int time, float charge) {
    const std::array offset{pad - corner_pad_, time - corner_time_};
    total += charge;
    crossing.q_max = std::max(crossing.q_max, charge);
    for (const int axis : {0, 1}) {
      first[axis] += double{charge} * offset[axis];
      second[axis] += double{charge} * offset[axis] * offset[axis];
    }
  });
  if (total == 0) return crossing;
  const auto sigma = [&](int axis) {
    return static_cast<float>(std::sqrt(std::max(second[axis] / total - std::pow(first[axis] / total, 2), 0.0)));
  };
  crossing.charge = static_cast<float>(total);
  crossing.sigma_pad = sigma(0);
  crossing.sigma_time = sigma(1);
  return crossing;
}

}  // namespace driftline::sim
