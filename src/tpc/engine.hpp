#pragma once

#include "core/executor.hpp"
#include "tpc/cpu/cpu_finder.hpp"
#include "tpc/gpu/gpu_finder.hpp"

namespace driftline::tpc {

/// What a ClusterFinder and its streams share: the setup, the back ends, and the steps around them.
class Engine {
 public:
  Engine(Setup setup, const Execution& execution);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const Executor& executor() const { return executor_; }

  /// The time bins that the input of a Stretch must hold on each side.
  [[nodiscard]] int stretch_margin() const { return setup_.time_margin * setup_.settings.rebin_time; }
  /// Where a Stretch may end, if the time bin `latest` has a digit and may yet get more.
  [[nodiscard]] int end_of_final(int latest) const;

  /// The part of every summary that does not depend on the digits.
  [[nodiscard]] Summary summary_of_setup(const Request& request) const;

  /// AnyCluster is a Cluster or a PackedCluster.
  template <class AnyCluster>
  void find(BasicResult<AnyCluster>& result, const Input& input, const Request& request) const;

  template <class AnyCluster>
  void find_on_device(BasicDeviceResult<AnyCluster>& result, const DigitView& digits, After after,
                      const Request& request) const;

 private:
  [[nodiscard]] Summary summary_of_noise(std::span<const Pad> noisy, const std::optional<Stretch>& stretch) const;
  template <class AnyCluster>
  [[nodiscard]] Call call_for(const Input& input, const Request& request) const;
  template <class AnyCluster>
  void find_quickly(const Call& call, BasicResult<AnyCluster>& result) const;
  [[nodiscard]] BasicResult<TracedCluster> find_traced(const Call& call) const;
  template <class AnyCluster>
  void finish(BasicResult<TracedCluster> traced, const Call& call, BasicResult<AnyCluster>& result) const;

  Setup setup_;
  std::optional<Setup> behind_stage_;  ///< The back end's, if the tail filter or the rebinning stands before it.
  Backend backend_;
  Executor executor_;
  cpu::CpuFinder cpu_;
  std::optional<on_gpu::GpuFinder> cuda_;
};

}  // namespace driftline::tpc
