#include "tpc/reference/finder.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/progress_meter.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/neural/reference.hpp"
#include "tpc/noisy_pads.hpp"
#include "tpc/reference/image.hpp"
#include "tpc/reference/tails.hpp"
#include "tpc/rules/peak.hpp"
#include "tpc/tails/chains.hpp"

namespace driftline::tpc {
namespace {

void add_noisy_pads(const Image<int>& charges, const TimeRange& core, int row, const Setup& setup,
                    std::set<int>& noisy) {
  std::map<int, PadActivity> activities;
  Image<int> runs;
  for (const auto& [position, charge] : cut_out(charges, core)) {
    if (charge == 0) continue;
    const int run = runs[position] = neighbourhood<0, 1>(runs, position)(0, -1) + 1;
    PadActivity& activity = activities[position.pad];
    activity = {activity.hits + 1, std::max(activity.longest_run, run), std::max(activity.top_charge, charge)};
  }
  for (const auto& [pad, activity] : activities) {
    if (is_noisy(activity, core, setup.settings) && !is_blind_spot(setup.geometry, setup.settings, row, pad))
      noisy.insert(pad);
  }
}

Image<int> find_candidates(const Image<int>& charges, const std::set<int>& noisy, const Thresholds& thresholds) {
  Image<int> candidates;
  for (const auto& [position, charge] : charges) {
    const auto around = neighbourhood<1, 1>(charges, position);
    if (!noisy.contains(position.pad) && tops_own_time_bin(around(-1, 0), charge, around(1, 0), thresholds) &&
        tops_adjacent_time_bins(around)) {
      candidates[position] = charge;
    }
  }
  return candidates;
}

Image<int> suppress_noise(const Image<int>& charges, const Image<int>& candidates, const Thresholds& thresholds) {
  Image<int> peaks;
  for (const auto& [position, charge] : candidates) {
    if (!is_noise(neighbourhood<2, 3>(charges, position), neighbourhood<2, 3>(candidates, position), thresholds))
      peaks[position] = charge;
  }
  return peaks;
}

Image<SharedCell<int>> share_charges(const Image<int>& charges, const Image<int>& peaks, const std::set<int>& noisy,
                                     const Thresholds& thresholds) {
  Image<SharedCell<int>> shared;
  for (const auto& [position, charge] : charges) {
    const auto peak_charge = neighbourhood<2, 2>(peaks, position);
    const auto neighbour = neighbourhood<1, 1>(charges, position);
    int near_peaks = 0;
    int far_peaks = 0;
    for (int dt = -2; dt <= 2; ++dt) {
      for (int dp = -2; dp <= 2; ++dp) {
        if (peak_charge(dp, dt) == 0) continue;
        if (!is_outer(dp, dt)) {
          ++near_peaks;
        } else if (!noisy.contains(position.pad + dp / 2) && is_lit(neighbour(dp / 2, dt / 2), thresholds)) {
          ++far_peaks;
        }
      }
    }
    shared[position] = share(charge, true, near_peaks, sharers_of(near_peaks, far_peaks));
  }
  return shared;
}

RowImages find_peaks(const Call& call, Image<int> charges, const TimeRange& core, const std::set<int>& noisy,
                     const ClusterRow<TracedCluster>& row, std::vector<DigitState>& states) {
  const Thresholds& thresholds = call.setup.thresholds;
  const Image<int> candidates = find_candidates(charges, noisy, thresholds);
  Image<int> peaks = call.suppresses_noise() ? suppress_noise(charges, candidates, thresholds) : candidates;
  Image<SharedCell<int>> shared = share_charges(charges, peaks, noisy, thresholds);
  if (call.request.digit_states) {
    for (const auto& [position, charge] : cut_out(charges, core)) {
      states.push_back(state_of({row.sector, row.row, static_cast<std::uint16_t>(position.pad), position.time}, charge,
                                shared.at(position), candidates.contains(position), peaks.contains(position)));
    }
  }
  return {std::move(charges), std::move(peaks), std::move(shared)};
}

/// Adds the clusters whose peak lies in `core`.
void add_clusters(const Call& call, std::span<const RowImages> images, const TimeRange& core,
                  std::span<ClusterRow<TracedCluster>> rows) {
  for (ClusterRow<TracedCluster>& row : rows) {
    for (const auto& [peak, charge] : cut_out(images[row.row].peaks, core)) {
      if (const auto cluster = centre_of_gravity(call, images[row.row], row.row, peak)) {
        row.clusters.push_back(traced(*cluster, images[row.row], peak, call.setup.thresholds));
      }
    }
  }
}

/// The first time bin from `time` on that has a digit.
std::optional<int> next_digit(std::span<const Image<int>> charges, int time) {
  std::optional<int> first;
  for (const Image<int>& row : charges) {
    const auto next = row.lower_bound({time, 0});
    if (next != row.end() && (!first || next->first.time < *first)) first = next->first.time;
  }
  return first;
}

/// Returns the clusters of the tails in `tail_clusters`.
Image<int> without_tails(const Call& call, Image<int> charges, const Fragments& fragments, const TimeRange& core,
                         int row, std::vector<TailCluster>& tail_clusters, Summary& summary) {
  const Settings& settings = call.setup.settings;
  if (!settings.hip_tail_filter) return charges;
  const TimeRange fragment = fragments.with_overlap(core);
  const std::size_t digits = cut_out(charges, core).size();
  add_chains(remove_tails(charges, fragment, call.setup.geometry.pads(row), settings), fragment, settings,
             tail_clusters);
  summary.tail_digits += digits - cut_out(charges, core).size();
  return charges;
}

void cluster_sector(const Call& call, const Fragments& fragments, std::span<const Image<int>> charges,
                    BasicResult<TracedCluster>& result) {
  const auto rows = std::span(result.rows).last(charges.size());
  std::vector<std::set<int>> noisy(rows.size());
  std::vector<std::vector<TailCluster>> tail_clusters(rows.size());
  for (TimeRange core{0, 0}; core.end < fragments.end();) {
    const std::optional<int> time = next_digit(charges, core.end - time_reach);
    if (!time) break;
    core = fragments.core_around(std::max(core.end, *time - time_reach));
    std::vector<RowImages> images;
    for (const ClusterRow<TracedCluster>& row : rows) {
      if (tested_times(fragments, call.setup.settings).contains(core.begin)) {
        add_noisy_pads(charges[row.row], core, row.row, call.setup, noisy[row.row]);
      }
      Image<int> seen = without_tails(call, cut_out(charges[row.row], core.with_margins(call.setup.time_margin)),
                                      fragments, core, row.row, tail_clusters[row.row], result.summary);
      images.push_back(find_peaks(call, std::move(seen), core, noisy[row.row], row, result.digit_states));
    }
    if (call.is_neural()) {
      add_neural_clusters(call, images, core, fragments.last_time_bin(), result);
    } else {
      add_clusters(call, images, core, rows);
    }
  }
  for (ClusterRow<TracedCluster>& row : rows) {
    std::ranges::sort(row.clusters, comes_before);
    merge_tail_clusters(std::move(tail_clusters[row.row]), row);
    for (const int pad : noisy[row.row])
      result.noisy_pads.push_back({row.sector, row.row, static_cast<std::uint16_t>(pad)});
  }
}

Image<int> charge_image(const Call& call, const std::vector<std::size_t>& digits, const TimeRange& frame,
                        Summary& summary) {
  Image<int> charges;
  for (const std::size_t digit : digits) {
    const Cell cell = call.digits.cell(digit);
    if (!frame.contains(cell.time)) {
      ++summary.late_digits;
    } else if (const auto corrected = call.setup.corrected_charge(cell, call.digits.charge[digit])) {
      if (saturates(*corrected)) ++summary.saturated_digits;
      charges[{cell.time, cell.pad}] = quantise(*corrected);
    } else {
      ++summary.suppressed_digits;
    }
  }
  return charges;
}

}  // namespace

BasicResult<TracedCluster> find_by_reference(const Call& call) {
  const DigitView& digits = call.digits;
  checked_order(digits, call.setup);

  std::map<std::uint8_t, std::vector<std::vector<std::size_t>>> digits_by_row;
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    auto& rows = digits_by_row.try_emplace(digits.sector[digit], call.setup.geometry.rows()).first->second;
    rows[digits.row[digit]].push_back(digit);
  }

  const Fragments fragments(call.setup.settings, call.latest_time());
  ProgressMeter meter(call.request.progress, digits.size());
  BasicResult<TracedCluster> result;
  for (const auto& [sector, rows] : digits_by_row) {
    std::vector<Image<int>> charges;
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      result.rows.push_back({sector, static_cast<std::uint16_t>(row)});
      charges.push_back(charge_image(call, rows[row], fragments.frame(), result.summary));
      count += rows[row].size();
    }
    cluster_sector(call, fragments, charges, result);
    meter.advance(count);
  }
  return result;
}

}  // namespace driftline::tpc
