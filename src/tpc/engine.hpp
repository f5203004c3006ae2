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

  /// Record is a Cluster or a PackedCluster.
  template <class Record>
  void find(BasicResult<Record>& result, const Input& input, const Request& request) const;

  template <class Record>
  void find_on_device(BasicDeviceResult<Record>& result, const DigitView& digits, const Request& request) const;

 private:
  template <class Record>
  [[nodiscard]] Job job_for(const Input& input, const Request& request) const;
  template <class Record>
  void find_quickly(const Job& job, BasicResult<Record>& result) const;
  template <class Record>
  void finish(BasicResult<TracedCluster> traced, const DigitView& digits, BasicResult<Record>& result) const;

  Setup setup_;
  Backend backend_;
  Executor executor_;
  cpu::CpuFinder cpu_;
  std::optional<on_gpu::GpuFinder> cuda_;
};

}  // namespace driftline::tpc
