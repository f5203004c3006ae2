#include "tpc/rebinning.hpp"

#include <algorithm>
#include <utility>

#include "tpc/digit_checks.hpp"

namespace driftline::tpc {
namespace {

/// A merged digit, and a digit of the input that went into it.
using Contribution = std::pair<std::size_t, std::size_t>;

LabelLists merged_labels(std::vector<Contribution> contributions, std::size_t merged_digits, const DigitView& digits) {
  std::ranges::stable_sort(contributions, {}, &Contribution::first);
  LabelLists lists{.offsets = std::vector<std::int64_t>(merged_digits + 1)};
  for (const auto& [merged, digit] : contributions) {
    lists.values.insert(lists.values.end(), digits.labels.begin() + digits.label_offsets[digit],
                        digits.labels.begin() + digits.label_offsets[digit + 1]);
    lists.offsets[merged + 1] = std::ssize(lists.values);
  }
  return lists;
}

}  // namespace

Setup setup_behind_rebinning(Setup setup) {
  Settings& settings = setup.settings;
  const auto factor = static_cast<float>(settings.rebin_time);
  // A merged bin's centre lies half its length after that of its first bin.
  setup.thresholds.time_shift = settings.time_shift = (settings.time_shift - (factor - 1) / 2) / factor;
  if (settings.last_time_bin >= 0) settings.last_time_bin /= settings.rebin_time;
  settings.cut_time_bin = 0;
  setup.readout = {.suppresses = false, .threshold = 0, .scale = 1};
  setup.gains = PadMap({}, true, 1, setup.geometry, "gain");
  setup.pedestals = PadMap({}, true, 0, setup.geometry, "pedestal");
  return setup;
}

RebinnedFrame::RebinnedFrame(const Call& call)
    : factor_(call.setup.settings.rebin_time),
      exact_times_from_(call.exact_times_from),
      request_(call.request),
      stretch_(call.stretch) {
  const Setup& setup = call.setup;
  const CellOrder order = checked_order(call.digits, setup);
  const int latest = call.latest_time();
  const TimeRange frame = Fragments(setup.settings, latest).frame();
  const TimeRange counted = call.own_part_of({0, max_time_bin + 1});
  request_.latest_time = latest / factor_;
  if (stretch_) stretch_->times = {counted.begin / factor_, (counted.end + factor_ - 1) / factor_};

  std::vector<std::size_t> latest_of_pad(setup.geometry.pads_per_sector());
  std::vector<Contribution> contributions;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Cell cell = order.cell(place);
    const auto corrected = frame.contains(cell.time) ? setup.corrected_charge(cell, order.charge(place)) : std::nullopt;
    if (counted.contains(cell.time)) {
      ++counts_.digits;
      if (!corrected) ++(frame.contains(cell.time) ? counts_.suppressed_digits : counts_.late_digits);
    }
    if (!corrected) continue;
    const Cell target{cell.sector, cell.row, cell.pad, cell.time / factor_};
    std::size_t& digit = latest_of_pad[setup.geometry.first_pad(cell.row) + cell.pad];
    if (digit == merged_.size() || merged_.view().cell(digit) != target) {
      digit = merged_.size();
      merged_.add(target, 0);
    }
    merged_.charge[digit] += std::min(*corrected, float{max_charge + 1}) / charge_steps;
    if (call.digits.has_labels()) contributions.emplace_back(digit, order.digit(place));
  }
  if (call.digits.has_labels()) merged_.labels = merged_labels(std::move(contributions), merged_.size(), call.digits);
}

Call RebinnedFrame::call(const Setup& behind) const {
  return {{.digits = merged_.view(), .stretch = stretch_}, behind, request_, exact_times_from_};
}

void RebinnedFrame::restore(BasicResult<TracedCluster>& result) const {
  for (ClusterRow<TracedCluster>& row : result.rows) {
    for (TracedCluster& traced : row.clusters) {
      Cluster& cluster = traced.cluster;
      cluster.time_packed *= factor_;
      cluster.sigma_time_packed = static_cast<std::uint8_t>(std::min(cluster.sigma_time_packed * factor_, 255));
    }
    // Widths that were held at the largest no longer break a tie.
    if (!std::ranges::is_sorted(row.clusters, comes_before)) std::ranges::sort(row.clusters, comes_before);
  }
  for (DigitState& state : result.digit_states) state.cell.time *= factor_;
  result.summary.digits = 0;
  result.summary += counts_;
}

}  // namespace driftline::tpc
