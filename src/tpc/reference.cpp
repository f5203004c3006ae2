#include "tpc/reference.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/progress_meter.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/noisy_pads.hpp"
#include "tpc/rules/measurement.hpp"
#include "tpc/rules/peak.hpp"

namespace driftline::tpc {
namespace {

struct Position {
  int time;
  int pad;

  [[nodiscard]] Position moved(int dp, int dt) const { return {time + dt, pad + dp}; }
  friend auto operator<=>(const Position&, const Position&) = default;
};

template <class T>
using Image = std::map<Position, T>;

/// Cells that `image` lacks are zero.
template <int PadReach, int TimeReach, class T>
Window<T, PadReach, TimeReach> window(const Image<T>& image, const Position& centre) {
  Window<T, PadReach, TimeReach> cells{};
  for (int dt = -TimeReach; dt <= TimeReach; ++dt) {
    const Position last = centre.moved(PadReach, dt);
    for (auto cell = image.lower_bound(centre.moved(-PadReach, dt)); cell != image.end() && cell->first <= last;
         ++cell) {
      cells(cell->first.pad - centre.pad, dt) = cell->second;
    }
  }
  return cells;
}

Image<int> cut_out(const Image<int>& image, const TimeRange& times) {
  return {image.lower_bound({times.begin, 0}), image.lower_bound({times.end, 0})};
}

void add_noisy_pads(const Image<int>& charges, const TimeRange& core, int row, const Setup& setup,
                    std::set<int>& noisy) {
  std::map<int, PadActivity> activities;
  Image<int> runs;
  for (const auto& [position, charge] : cut_out(charges, core)) {
    if (charge == 0) continue;
    const int run = runs[position] = window<0, 1>(runs, position)(0, -1) + 1;
    PadActivity& activity = activities[position.pad];
    activity = {activity.hits + 1, std::max(activity.longest_run, run), std::max(activity.top_charge, charge)};
  }
  for (const auto& [pad, activity] : activities) {
    if (is_noisy(activity, core, setup.settings) && !is_blind_spot(setup, row, pad)) noisy.insert(pad);
  }
}

Image<int> find_candidates(const Image<int>& charges, const std::set<int>& noisy, const Thresholds& thresholds) {
  Image<int> candidates;
  for (const auto& [position, charge] : charges) {
    const auto around = window<1, 1>(charges, position);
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
    if (!is_noise(window<2, 3>(charges, position), window<2, 3>(candidates, position), thresholds))
      peaks[position] = charge;
  }
  return peaks;
}

Image<SharedCell<int>> share_charges(const Image<int>& charges, const Image<int>& peaks, const std::set<int>& noisy,
                                     const Thresholds& thresholds) {
  Image<SharedCell<int>> shared;
  for (const auto& [position, charge] : charges) {
    const auto peak_charge = window<2, 2>(peaks, position);
    const auto neighbour = window<1, 1>(charges, position);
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

/// Adds the clusters whose peak lies in `core`.
void cluster_fragment(const Job& job, const Image<int>& charges, const TimeRange& core, const std::set<int>& noisy,
                      ClusterRow<TracedCluster>& row, std::vector<DigitState>& states) {
  const Thresholds& thresholds = job.setup.thresholds;
  const RowFacts facts{job.setup.geometry.pads(row.row), job.exact_times_from};
  const Image<int> candidates = find_candidates(charges, noisy, thresholds);
  const Image<int> peaks = suppress_noise(charges, candidates, thresholds);
  const Image<SharedCell<int>> shared = share_charges(charges, peaks, noisy, thresholds);

  for (const auto& [peak, charge] : cut_out(peaks, core)) {
    const auto cells = window<2, 2>(shared, peak);
    const Measurement<int> found = measure(members_of(cells, thresholds), peak.pad, peak.time, facts, thresholds);
    if (!found.accepted) continue;
    const Cluster cluster{std::int64_t{found.time_bin} * position_steps + found.time_step,
                          static_cast<std::uint32_t>(found.pad_packed),
                          static_cast<std::uint16_t>(found.q_max),
                          static_cast<std::uint16_t>(found.q_tot),
                          static_cast<std::uint8_t>(found.sigma_time_packed),
                          static_cast<std::uint8_t>(found.sigma_pad_packed),
                          static_cast<std::uint8_t>(found.flags)};
    row.clusters.push_back(
        {cluster, peak.time, static_cast<std::uint16_t>(peak.pad), label_cells_of(cells, thresholds)});
  }

  if (!job.request.digit_states) return;
  for (const auto& [position, charge] : cut_out(charges, core)) {
    states.push_back(state_of({row.sector, row.row, static_cast<std::uint16_t>(position.pad), position.time}, charge,
                              shared.at(position), candidates.contains(position), peaks.contains(position)));
  }
}

void cluster_row(const Job& job, const Fragments& fragments, const Image<int>& charges, ClusterRow<TracedCluster>& row,
                 BasicResult<TracedCluster>& result) {
  std::set<int> noisy;
  for (auto next = charges.begin(); next != charges.end();) {
    const TimeRange core = fragments.core_around(next->first.time);
    if (tested_times(fragments, job.setup.settings).contains(core.begin)) {
      add_noisy_pads(charges, core, row.row, job.setup, noisy);
    }
    cluster_fragment(job, cut_out(charges, core.with_margins()), core, noisy, row, result.digit_states);
    next = charges.lower_bound({core.end, 0});
  }
  std::ranges::sort(row.clusters, comes_before);
  for (const int pad : noisy) result.noisy_pads.push_back({row.sector, row.row, static_cast<std::uint16_t>(pad)});
}

Image<int> charge_image(const Job& job, const std::vector<std::size_t>& digits, const TimeRange& frame,
                        Summary& summary) {
  Image<int> charges;
  for (const std::size_t digit : digits) {
    const Cell cell = job.digits.cell(digit);
    if (!frame.contains(cell.time)) {
      ++summary.late_digits;
    } else if (const auto corrected = job.setup.corrected_charge(cell, job.digits.charge[digit])) {
      if (saturates(*corrected)) ++summary.saturated_digits;
      charges[{cell.time, cell.pad}] = quantise(*corrected);
    } else {
      ++summary.suppressed_digits;
    }
  }
  return charges;
}

}  // namespace

BasicResult<TracedCluster> find_by_reference(const Job& job) {
  const DigitView& digits = job.digits;
  require_valid_digits(digits, job.setup);
  require_distinct_cells(digits, CellOrder(digits), job.setup);

  std::map<std::uint8_t, std::vector<std::vector<std::size_t>>> digits_by_row;
  int latest = 0;
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    auto& rows = digits_by_row.try_emplace(digits.sector[digit], job.setup.geometry.rows()).first->second;
    rows[digits.row[digit]].push_back(digit);
    latest = std::max(latest, digits.time[digit]);
  }

  const Fragments fragments(job.setup.settings, latest);
  ProgressMeter meter(job.request.progress, digits.size());
  BasicResult<TracedCluster> result;
  for (const auto& [sector, rows] : digits_by_row) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      result.rows.push_back({sector, static_cast<std::uint16_t>(row)});
      cluster_row(job, fragments, charge_image(job, rows[row], fragments.frame(), result.summary), result.rows.back(),
                  result);
      meter.advance(rows[row].size());
    }
  }
  return result;
}

}  // namespace driftline::tpc
