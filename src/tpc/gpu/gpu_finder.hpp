#pragma once

#include "driftline/tpc/device_result.hpp"
#include "gpu/device.hpp"
#include "tpc/gpu/plan.hpp"

namespace driftline::tpc::on_gpu {

class Frame;

/// The GPU's form. A frame is cut into pieces, several of which are on their way through the device at a time.
class GpuFinder {
 public:
  GpuFinder(const Setup& setup, const Execution& execution, int threads);

  /// From the host's memory to the host's. AnyCluster is a Cluster, a PackedCluster or a TracedCluster.
  template <class AnyCluster>
  void find(const Call& call, BasicResult<AnyCluster>& result) const;

  /// From the device's memory to the device's.
  template <class AnyCluster>
  void find(const Call& call, After after, BasicDeviceResult<AnyCluster>& result) const;

 private:
  template <class AnyResult>
  void find_in_sorted(const Call& call, const FrameExtent& extent, bool on_device, AnyResult& result) const;
  template <class AnyCluster>
  void work_through(const Call& call, Frame& frame, int in_flight, BasicResult<AnyCluster>& result) const;
  template <class AnyCluster>
  void work_through(const Call& call, Frame& frame, int in_flight, BasicDeviceResult<AnyCluster>& result) const;
  template <class T>
  Span<T> resized(DeviceArray<T>& array, std::size_t size) const;
  [[nodiscard]] Digits copy_to_host(const DigitView& digits) const;

  gpu::Device device_;
  Tables tables_;
};

}  // namespace driftline::tpc::on_gpu
