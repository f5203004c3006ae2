#include "tpc/setup.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "tpc/idle_settings.hpp"
#include "tpc/rules/neighbourhood.hpp"

namespace driftline::tpc {
namespace {

float clamped(float gain) { return std::clamp(gain, 0.0F, 2.0F); }

/// O2 keeps a gain in 16 bits, and its clusters depend on that rounding.
float stored_gain(float gain) {
  constexpr float steps = 65534;
  return 2 * std::round(clamped(gain) * steps / 2) / steps;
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

int time_margin_of(const NeuralSettings& settings) {
  return std::max(time_reach, settings.window_times + (settings.share_charges ? sharing_time_reach : 0));
}

}  // namespace

Setup::Setup(Geometry plane, const Settings& chosen, const Calibration& calibration, const Networks& networks)
    : geometry(std::move(plane)),
      settings(chosen),
      readout{.suppresses = chosen.pedestal != 0 || chosen.threshold > 0 || !calibration.pedestals.empty(),
              .threshold = chosen.threshold,
              .scale = chosen.charge_scale},
      thresholds(thresholds_of(chosen)),
      gains(calibration.gains, calibration.gains_for_every_sector, 1, geometry, "gain"),
      pedestals(calibration.pedestals, calibration.pedestals_for_every_sector, chosen.pedestal, geometry, "pedestal"),
      neural(geometry, chosen, networks),
      time_margin(time_margin_of(chosen.neural)),
      clamped_gains(std::ranges::count_if(calibration.gains,
                                          [](const PadValue& gain) { return clamped(gain.value) != gain.value; })),
      idle_settings(tpc::idle_settings(chosen, networks, neural)) {
  for (auto& table : gains.tables) std::ranges::transform(table, table.begin(), stored_gain);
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
