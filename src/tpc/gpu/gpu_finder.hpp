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

  /// From the host's memory to the host's. Record is a Cluster, a PackedCluster or a TracedCluster.
  template <class Record>
  void find(const Job& job, BasicResult<Record>& result) const;

  /// From the device's memory to the device's.
  template <class Record>
  void find(const Job& job, BasicDeviceResult<Record>& result) const;

 private:
  template <class AnyResult>
  void find_in_sorted(const Job& job, const FrameExtent& extent, bool on_device, AnyResult& result) const;
  template <class Record>
  void work_through(const Job& job, Frame& frame, int in_flight, BasicResult<Record>& result) const;
  template <class Record>
  void work_through(const Job& job, Frame& frame, int in_flight, BasicDeviceResult<Record>& result) const;
  template <class T>
  Span<T> resized(DeviceArray<T>& array, std::size_t size) const;
  [[nodiscard]] Digits copy_to_host(const DigitView& digits) const;

  gpu::Device device_;
  Tables tables_;
};

}  // namespace driftline::tpc::on_gpu
