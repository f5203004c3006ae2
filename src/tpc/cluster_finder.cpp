#include "driftline/tpc/cluster_finder.hpp"

#include <algorithm>
#include <format>
#include <limits>
#include <optional>
#include <utility>

#include "core/executor.hpp"
#include "driftline/error.hpp"
#include "tpc/cpu/cpu_finder.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/labels.hpp"
#include "tpc/reference.hpp"
#include "tpc/rules/measurement.hpp"

namespace driftline::tpc {
namespace {

template <class Record>
constexpr bool is_packed = std::is_same_v<Record, PackedCluster>;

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

}  // namespace

class ClusterFinder::Implementation {
 public:
  Implementation(Setup setup, const Execution& execution)
      : setup_(std::move(setup)),
        backend_(execution.backend),
        executor_(execution.threads),
        cpu_(setup_.geometry, executor_, execution.instruction_set) {}

  [[nodiscard]] const Setup& setup() const { return setup_; }

  template <class Record>
  void find(BasicResult<Record>& result, const DigitView& digits, const Request& request) const {
    require_consistent_columns(digits);
    if (is_packed<Record> && setup_.geometry.longest_row() > PackedCluster::max_pads) {
      throw InputError(
          std::format("O2's packed cluster holds rows of up to {} pads and this geometry has one of {}; "
                      "use float output",
                      PackedCluster::max_pads, setup_.geometry.longest_row()));
    }
    const Job job{setup_, digits, request, is_packed<Record> ? std::numeric_limits<int>::max() : float_time_limit};
    if (backend_ == Backend::reference) {
      finish(find_by_reference(job), digits, result);
    } else if (digits.has_labels()) {
      BasicResult<TracedCluster> traced;
      cpu_.find(job, traced);
      finish(std::move(traced), digits, result);
    } else {
      cpu_.find(job, result);
    }
    std::ranges::sort(result.digit_states, {}, [](const DigitState& state) {
      return std::tuple(state.cell.sector, state.cell.time, state.cell.row, state.cell.pad);
    });
    std::ranges::sort(result.windows, {}, &PeakWindow::peak);
    result.summary.networks = setup_.neural.description;
    result.summary.digits = digits.size();
    result.summary.noisy_pads = result.noisy_pads.size();
    for (const auto& row : result.rows) result.summary.clusters += row.clusters.size();
  }

 private:
  /// Trades each cluster's trace for its labels.
  template <class Record>
  void finish(BasicResult<TracedCluster> traced, const DigitView& digits, BasicResult<Record>& result) const {
    if (is_packed<Record>) {
      for (auto& row : traced.rows) traced.summary.wrapped_clusters += wrap_times(row.clusters);
    }
    result = {std::vector<ClusterRow<Record>>(traced.rows.size()),
              std::move(traced.noisy_pads),
              traced.summary,
              std::move(traced.digit_states),
              std::move(traced.stage_times),
              std::move(traced.windows)};
    const auto order = digits.has_labels() ? std::optional<CellOrder>(digits) : std::nullopt;
    executor_.for_each(traced.rows.size(), [&](std::size_t index) {
      const ClusterRow<TracedCluster> source = std::move(traced.rows[index]);
      ClusterRow<Record>& row = result.rows[index] = {source.sector, source.row};
      row.clusters.reserve(source.clusters.size());
      for (const TracedCluster& cluster : source.clusters) row.clusters.push_back(as_record<Record>(cluster.cluster));
      if (order) row.labels = collect_labels(source, digits, *order, setup_);
    });
  }

  Setup setup_;
  Backend backend_;
  Executor executor_;
  cpu::CpuFinder cpu_;
};

ClusterFinder::ClusterFinder(Geometry geometry, const Settings& settings, const Calibration& calibration,
                             const Execution& execution, const Networks& networks)
    : implementation_(
          std::make_shared<Implementation>(Setup(std::move(geometry), settings, calibration, networks), execution)) {}

Result ClusterFinder::find(const DigitView& digits, const Request& request) const {
  Result result;
  find_into(result, digits, request);
  return result;
}

PackedResult ClusterFinder::find_packed(const DigitView& digits, const Request& request) const {
  PackedResult result;
  find_into(result, digits, request);
  return result;
}

void ClusterFinder::find_into(Result& result, const DigitView& digits, const Request& request) const {
  implementation_->find(result, digits, request);
}

void ClusterFinder::find_into(PackedResult& result, const DigitView& digits, const Request& request) const {
  implementation_->find(result, digits, request);
}

const Geometry& ClusterFinder::geometry() const { return implementation_->setup().geometry; }
const Settings& ClusterFinder::settings() const { return implementation_->setup().settings; }

}  // namespace driftline::tpc
