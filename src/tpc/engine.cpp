#include "tpc/engine.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/tpc/raw/decoder.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/labels.hpp"
#include "tpc/noisy_pads.hpp"
#include "tpc/o2_buffers.hpp"
#include "tpc/rebinning.hpp"
#include "tpc/reference/finder.hpp"
#include "tpc/rules/measurement.hpp"
#include "tpc/tails/tail_filter.hpp"

namespace driftline::tpc {
namespace {

template <class AnyCluster>
constexpr bool is_packed = std::is_same_v<AnyCluster, PackedCluster>;

/// Gives the clusters their wrapped times and the order that follows from those. Returns how many wrapped.
std::size_t wrap_times(std::vector<TracedCluster>& clusters) {
  std::size_t wrapped = 0;
  for (TracedCluster& traced : clusters) {
    if (std::cmp_greater(traced.cluster.time_packed, PackedCluster::time_mask)) ++wrapped;
    traced.cluster.time_packed &= PackedCluster::time_mask;
  }
  if (wrapped > 0) std::ranges::sort(clusters, comes_before);
  return wrapped;
}

std::vector<float> scores_of(const ClusterRow<TracedCluster>& row, const ClassCut& cut) {
  std::vector<float> scores;
  scores.reserve(row.clusters.size());
  for (const TracedCluster& traced : row.clusters)
    scores.push_back(cut.logits ? static_cast<float>(1 / (1 + std::exp(-double{traced.score}))) : traced.score);
  for (const ClusterTail& tail : row.tails) scores[tail.cluster] = 1;  // No threshold removes these.
  return scores;
}

std::optional<Setup> setup_behind_stage(const Setup& setup) {
  if (setup.settings.rebin_time > 1) return setup_behind_rebinning(setup);
  if (setup.settings.hip_tail_filter) return setup_behind_tail_filter(setup);
  return std::nullopt;
}

void require_decodable(const PageView& pages, const Geometry& geometry) {
  if (!geometry.has_pads_of_alice()) throw InputError("raw pages need ALICE's pad plane");
  if (pages.index->format) raw::require_channel_map(*pages.index->format, pages.map);
}

}  // namespace

Engine::Engine(Setup setup, const Execution& execution)
    : setup_(std::move(setup)),
      behind_stage_(setup_behind_stage(setup_)),
      backend_(execution.backend),
      executor_(execution.threads),
      cpu_(behind_stage_ ? *behind_stage_ : setup_, executor_, execution.instruction_set) {
  if (runs_gpu_kernels(backend_))
    cuda_.emplace(behind_stage_ ? *behind_stage_ : setup_, execution, executor_.threads());
}

/// However long the frame turns out, the cores before one that has begun stay as they are.
int Engine::end_of_final(int latest) const {
  const Settings& settings = (behind_stage_ ? *behind_stage_ : setup_).settings;
  const Fragments so_far(settings, latest / settings.rebin_time);
  const int end = latest / settings.rebin_time - setup_.time_margin;
  const TimeRange core = so_far.core_around(end);
  const bool is_tested = core.contains(end) && tested_times(so_far, settings).contains(core.begin);
  return (is_tested || settings.hip_tail_filter ? core.begin : end) * settings.rebin_time;
}

Summary Engine::summary_of_setup(const Request& request) const {
  Summary summary{.networks = setup_.neural.description,
                  .clamped_gains = setup_.clamped_gains,
                  .setup_warnings = setup_.neural.warnings,
                  .learned = setup_.neural.learned};
  // Windows put the neural settings to use without any network.
  if (!request.windows) std::ranges::copy(setup_.idle_settings, std::back_inserter(summary.setup_warnings));
  return summary;
}

/// A sector that comes in stretches counts with the first that finds a noisy pad.
Summary Engine::summary_of_noise(std::span<const Pad> noisy, const std::optional<Stretch>& stretch) const {
  std::bitset<max_sectors> sectors;
  if (!stretch || stretch->noisy.empty()) {
    for (const Pad& pad : noisy) sectors.set(pad.sector);
  }
  return {.noisy_pads = noisy.size(), .pads_in_noisy_sectors = sectors.count() * setup_.geometry.pads_per_sector()};
}

template <class AnyCluster>
Call Engine::call_for(const Input& input, const Request& request) const {
  require_consistent_columns(input.digits);
  require_within_limits(input.o2_sectors);
  if (input.pages) require_decodable(*input.pages, setup_.geometry);
  if (is_packed<AnyCluster> && setup_.geometry.longest_row() > PackedCluster::max_pads) {
    throw InputError(
        std::format("O2's packed cluster holds rows of up to {} pads and this geometry has one of {}; use float output",
                    PackedCluster::max_pads, setup_.geometry.longest_row()));
  }
  if (is_packed<AnyCluster> && setup_.settings.hip_tail_filter) {
    throw InputError(
        "the clusters of hip_tail_filter (hipTailFilter) cannot be packed as O2 packs them; use float output, which "
        "O2's .root file is not");
  }
  if (request.windows && setup_.settings.rebin_time > 1)
    throw InputError("windows, and so training, count single time bins, and need rebin_time = 1");
  return {input, setup_, request, is_packed<AnyCluster> ? std::numeric_limits<int>::max() : float_time_limit};
}

template <class AnyCluster>
void Engine::find_quickly(const Call& call, BasicResult<AnyCluster>& result) const {
  cuda_ ? cuda_->find(call, result) : cpu_.find(call, result);
}

BasicResult<TracedCluster> Engine::find_traced(const Call& call) const {
  if (backend_ == Backend::reference && !call.stretch) {
    BasicResult<TracedCluster> traced = find_by_reference(call);
    traced.summary.digits = call.digits.size();
    return traced;
  }
  const auto find_in = [this](const Call& part) {
    BasicResult<TracedCluster> traced;
    find_quickly(part, traced);
    return traced;
  };
  return behind_stage_ && setup_.settings.hip_tail_filter
             ? find_with_tail_filter(call, *behind_stage_, executor_, find_in)
             : find_in(call);
}

template <class AnyCluster>
void Engine::find(BasicResult<AnyCluster>& result, const Input& input, const Request& request) const {
  Call call = call_for<AnyCluster>(input, request);
  const bool needs_digits = behind_stage_ || (backend_ == Backend::reference && !input.stretch);
  Digits decoded;
  if (const PageView* pages = needs_digits ? std::exchange(call.pages, nullptr) : nullptr) {
    for (int sector = 0; sector < raw::sectors; ++sector)
      raw::decode_sector(*pages->index, sector, pages->bytes_of, pages->map, decoded);
    call.digits = decoded.view();
  }
  if (!call.o2_sectors.empty() && (needs_digits || cuda_)) {
    decoded = columns_of(std::exchange(call.o2_sectors, {}));
    call.digits = decoded.view();
  }
  if (behind_stage_ && setup_.settings.rebin_time > 1) {
    const RebinnedFrame frame(call);
    const Call merged = frame.call(*behind_stage_);
    BasicResult<TracedCluster> traced = find_traced(merged);
    frame.restore(traced);
    finish(std::move(traced), merged, result);
  } else if (needs_digits || input.digits.has_labels() || setup_.settings.neural.class_scores) {
    finish(find_traced(call), call, result);
  } else {
    find_quickly(call, result);
  }
  std::ranges::sort(result.digit_states, {}, [](const DigitState& state) {
    return std::tuple(state.cell.sector, state.cell.time, state.cell.row, state.cell.pad);
  });
  std::ranges::sort(result.windows, {}, &PeakWindow::peak);
  result.summary += summary_of_setup(request);
  result.summary += summary_of_noise(result.noisy_pads, input.stretch);
  for (const auto& row : result.rows) result.summary.clusters += row.clusters.size();
}

template <class AnyCluster>
void Engine::find_on_device(BasicDeviceResult<AnyCluster>& result, const DigitView& digits, After after,
                            const Request& request) const {
  if (!cuda_) throw InputError("digits in device memory need the back end cuda, hip or cuda-on-host");
  if (digits.has_labels() || request.digit_states || request.windows || setup_.settings.neural.class_scores)
    throw InputError("labels, digit states, windows and class_scores need digits in the host's memory");
  if (behind_stage_) throw InputError("hip_tail_filter and rebin_time need digits in the host's memory");
  cuda_->find(call_for<AnyCluster>({.digits = digits}, request), after, result);
  result.summary += summary_of_setup(request);
  result.summary += summary_of_noise(result.noisy_pads, std::nullopt);
  for (const DeviceSector<AnyCluster>& sector : result.sectors) result.summary.clusters += sector.clusters.size;
}

/// Trades each cluster's trace for its labels.
template <class AnyCluster>
void Engine::finish(BasicResult<TracedCluster> traced, const Call& call, BasicResult<AnyCluster>& result) const {
  const DigitView& digits = call.digits;
  if (is_packed<AnyCluster>) {
    for (auto& row : traced.rows) traced.summary.wrapped_clusters += wrap_times(row.clusters);
  }
  result = {std::vector<ClusterRow<AnyCluster>>(traced.rows.size()),
            std::move(traced.noisy_pads),
            traced.summary,
            std::move(traced.digit_states),
            std::move(traced.stage_times),
            std::move(traced.windows)};
  const auto order = digits.has_labels() ? std::optional<CellOrder>(digits) : std::nullopt;
  executor_.for_each(traced.rows.size(), [&](std::size_t index) {
    const ClusterRow<TracedCluster> source = std::move(traced.rows[index]);
    ClusterRow<AnyCluster>& row =
        result.rows[index] = {.sector = source.sector, .row = source.row, .tails = source.tails};
    row.clusters.reserve(source.clusters.size());
    for (const TracedCluster& cluster : source.clusters)
      row.clusters.push_back(converted_to<AnyCluster>(cluster.cluster));
    if (setup_.settings.neural.class_scores) row.scores = scores_of(source, setup_.neural.cut);
    if (order) row.labels = collect_labels(source, digits, *order, call.setup);
  });
}

template void Engine::find(Result&, const Input&, const Request&) const;
template void Engine::find(PackedResult&, const Input&, const Request&) const;
template void Engine::find_on_device(DeviceResult&, const DigitView&, After, const Request&) const;
template void Engine::find_on_device(PackedDeviceResult&, const DigitView&, After, const Request&) const;

}  // namespace driftline::tpc
