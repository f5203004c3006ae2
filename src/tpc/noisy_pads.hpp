#pragma once

#include <cstdint>

#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/geometry.hpp"
#include "tpc/fragments.hpp"

namespace driftline::tpc {

/// What one pad did in the core of a fragment. A hit is a cell with charge.
struct PadActivity {
  int hits = 0;
  int longest_run = 0;
  int top_charge = 0;
};

DRIFTLINE_RULE bool is_noisy(const PadActivity& activity, const TimeRange& core, const Settings& settings) {
  const std::int64_t hit_limit = std::int64_t{settings.noisy_hits_per_1000_bins} * core.length() / 1000;
  const bool busy = (hit_limit > 0 && activity.hits >= hit_limit) ||
                    (settings.noisy_run_length > 0 && activity.longest_run >= settings.noisy_run_length);
  return busy && (settings.noisy_saturation == 0 || activity.top_charge < charge_steps * settings.noisy_saturation);
}

/// The time bins in whose fragments pads are tested.
inline TimeRange tested_times(const Fragments& fragments, const Settings& settings) {
  if (settings.disable_noisy_pad_filter) return {0, 0};
  return settings.noisy_first_fragment_only ? fragments.core_around(0).shared_with(fragments.frame())
                                            : fragments.frame();
}

/// O2 of 2024 tests pads in groups of 8 counted through the sector, but aligns each group within its row. That skips
/// the first group of some rows and the last two pads of ALICE's last.
inline bool is_blind_spot(const Geometry& geometry, const Settings& settings, int row, int pad) {
  if (!settings.noisy_blind_spots || row == 0) return false;
  if (pad >= 8) return row == 151 && (pad == 136 || pad == 137);
  const auto whole_groups = [](int pads) { return (pads + 7) / 8 * 8; };
  return whole_groups(geometry.first_pad(row)) < geometry.first_pad(row - 1) + whole_groups(geometry.pads(row - 1));
}

}  // namespace driftline::tpc
