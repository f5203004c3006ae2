#include "tpc/setup.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <utility>

#include "driftline/error.hpp"
#include "tpc/rules/neighbourhood.hpp"

namespace driftline::tpc {
namespace {

/// O2 keeps a gain in 16 bits, and its clusters depend on that rounding.
float stored_gain(float gain) {
  constexpr float steps = 65534;
  return 2 * std::round(std::clamp(gain, 0.0F, 2.0F) * steps / 2) / steps;
}

PadMap map_of(const std::vector<PadValue>& values, float usual, const Geometry& geometry, std::string_view what) {
  PadMap map{usual, std::vector<std::vector<float>>(geometry.sectors())};
  for (const auto& [pad, value] : values) {
    const auto refuse = [&](std::string_view cause) {
      throw InputError(
          std::format("the {} of sector {}, row {}, pad {}: {}", what, pad.sector, pad.row, pad.pad, cause));
    };
    if (const auto cause = why_missing(geometry, pad)) refuse(*cause);
    if (!std::isfinite(value)) refuse(std::format("{} is not a finite number", value));
    std::vector<float>& sector = map.sectors[pad.sector];
    sector.resize(geometry.pads_per_sector(), std::numeric_limits<float>::quiet_NaN());
    float& entry = sector[geometry.first_pad(pad.row) + pad.pad];
    if (!std::isnan(entry)) refuse("the pad is listed twice");
    entry = value;
  }
  for (auto& sector : map.sectors)
    std::ranges::replace_if(sector, [](float value) { return std::isnan(value); }, usual);
  return map;
}

Thresholds thresholds_of(const Settings& settings) {
  check(settings);
  return {.peak = charge_steps * settings.q_max_cutoff,
          .valley_depth = charge_steps * settings.valley_depth,
          .valley_relative_depth = settings.valley_relative_depth,
          .inner = charge_steps * settings.inner_threshold,
          .q_tot = settings.q_tot_cutoff,
          .peak_single_time = charge_steps * settings.q_max_cutoff_single_time,
          .peak_single_pad = charge_steps * settings.q_max_cutoff_single_pad,
          .split_cells = settings.min_split_cells,
          .time_shift = settings.time_shift,
          .edge_rule = settings.edge_rule};
}

int time_margin_of(const NeuralSettings& settings, const Geometry& geometry) {
  const int margin = std::max(time_reach, settings.window_times + (settings.share_charges ? sharing_time_reach : 0));
  // The tuned form's shortest tile, with its margins, must fit one image.
  constexpr int longest_row_for_any_margin = 4096;
  if (margin > time_reach && geometry.longest_row() > longest_row_for_any_margin) {
    throw InputError(
        std::format("with rows of more than {} pads, window_times may be at most {}, or {} with share_charges",
                    longest_row_for_any_margin, time_reach, time_reach - sharing_time_reach));
  }
  return margin;
}

}  // namespace

Setup::Setup(Geometry plane, const Settings& chosen, const Calibration& calibration, const Networks& networks)
    : geometry(std::move(plane)),
      settings(chosen),
      readout{.suppresses = chosen.pedestal != 0 || chosen.threshold > 0 || !calibration.pedestals.empty(),
              .threshold = chosen.threshold,
              .scale = chosen.charge_scale},
      thresholds(thresholds_of(chosen)),
      gains(map_of(calibration.gains, 1, geometry, "gain")),
      pedestals(map_of(calibration.pedestals, chosen.pedestal, geometry, "pedestal")),
      neural(chosen.neural, networks),
      time_margin(time_margin_of(chosen.neural, geometry)) {
  for (auto& sector : gains.sectors) std::ranges::transform(sector, sector.begin(), stored_gain);
}

std::optional<float> Setup::corrected_charge(const Cell& cell, float raw) const {
  const int pad = geometry.first_pad(cell.row) + cell.pad;
  const float signal = raw - pedestals.at(cell.sector, pad);
  if (readout.suppresses && !survives_suppression(signal, readout)) return std::nullopt;
  return tpc::corrected_charge(signal, gains.at(cell.sector, pad), readout);
}

std::optional<std::string> why_missing(const Geometry& geometry, const Pad& pad) {
  if (pad.sector >= geometry.sectors()) return std::format("the geometry has sectors 0 to {}", geometry.sectors() - 1);
  if (pad.row >= geometry.rows()) return std::format("the geometry has rows 0 to {}", geometry.rows() - 1);
  if (pad.pad >= geometry.pads(pad.row)) return std::format("this row has pads 0 to {}", geometry.pads(pad.row) - 1);
  return std::nullopt;
}

}  // namespace driftline::tpc
