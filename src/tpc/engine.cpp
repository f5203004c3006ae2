#include "tpc/engine.hpp"

#include <algorithm>
#include <bitset>
#include <format>
#include <limits>
#include <optional>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/tpc/raw/decoder.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/labels.hpp"
#include "tpc/reference/finder.hpp"
#include "tpc/rules/measurement.hpp"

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

void require_decodable(const PageView& pages, const Geometry& geometry) {
  if (!geometry.has_pads_of_alice()) throw InputError("raw pages need ALICE's pad plane");
  if (pages.index->format) raw::require_channel_map(*pages.index->format, pages.map);
}

}  // namespace

Engine::Engine(Setup setup, const Execution& execution)
    : setup_(std::move(setup)),
      backend_(execution.backend),
      executor_(execution.threads),
      cpu_(setup_.geometry, executor_, execution.instruction_set) {
  if (runs_gpu_kernels(backend_)) cuda_.emplace(setup_, execution, executor_.threads());
}

Summary Engine::summary_of_setup(const Request& request) const {
  Summary summary{.networks = setup_.neural.description,
                  .clamped_gains = setup_.clamped_gains,
                  .setup_warnings = setup_.neural.warnings};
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
  if (input.pages) require_decodable(*input.pages, setup_.geometry);
  if (is_packed<AnyCluster> && setup_.geometry.longest_row() > PackedCluster::max_pads) {
    throw InputError(
        std::format("O2's packed cluster holds rows of up to {} pads and this geometry has one of {}; use float output",
                    PackedCluster::max_pads, setup_.geometry.longest_row()));
  }
  return {input, setup_, request, is_packed<AnyCluster> ? std::numeric_limits<int>::max() : float_time_limit};
}

template <class AnyCluster>
void Engine::find_quickly(const Call& call, BasicResult<AnyCluster>& result) const {
  cuda_ ? cuda_->find(call, result) : cpu_.find(call, result);
}

template <class AnyCluster>
void Engine::find(BasicResult<AnyCluster>& result, const Input& input, const Request& request) const {
  Call call = call_for<AnyCluster>(input, request);
  if (backend_ == Backend::reference && !input.stretch) {
    Digits decoded;
    if (const PageView* pages = input.pages) {
      for (int sector = 0; sector < raw::sectors; ++sector)
        raw::decode_sector(*pages->index, sector, pages->bytes_of, pages->map, decoded);
      call.digits = decoded.view();
    }
    finish(find_by_reference(call), call.digits, result);
    result.summary.digits = call.digits.size();
  } else if (input.digits.has_labels()) {
    BasicResult<TracedCluster> traced;
    find_quickly(call, traced);
    finish(std::move(traced), input.digits, result);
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
void Engine::find_on_device(BasicDeviceResult<AnyCluster>& result, const DigitView& digits,
                            const Request& request) const {
  if (!cuda_) throw InputError("digits in device memory need the back end cuda or cuda-on-host");
  if (digits.has_labels() || request.digit_states || request.windows)
    throw InputError("labels, digit states and windows need digits in the host's memory");
  cuda_->find(call_for<AnyCluster>({.digits = digits}, request), result);
  result.summary += summary_of_setup(request);
  result.summary += summary_of_noise(result.noisy_pads, std::nullopt);
  for (const DeviceSector<AnyCluster>& sector : result.sectors) result.summary.clusters += sector.clusters.size;
}

/// Trades each cluster's trace for its labels.
template <class AnyCluster>
void Engine::finish(BasicResult<TracedCluster> traced, const DigitView& digits, BasicResult<AnyCluster>& result) const {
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
    ClusterRow<AnyCluster>& row = result.rows[index] = {source.sector, source.row};
    row.clusters.reserve(source.clusters.size());
    for (const TracedCluster& cluster : source.clusters)
      row.clusters.push_back(converted_to<AnyCluster>(cluster.cluster));
    if (order) row.labels = collect_labels(source, digits, *order, setup_);
  });
}

template void Engine::find(Result&, const Input&, const Request&) const;
template void Engine::find(PackedResult&, const Input&, const Request&) const;
template void Engine::find_on_device(DeviceResult&, const DigitView&, const Request&) const;
template void Engine::find_on_device(PackedDeviceResult&, const DigitView&, const Request&) const;

}  // namespace driftline::tpc
