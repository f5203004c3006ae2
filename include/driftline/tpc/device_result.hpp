#pragma once

#include <cstdint>
#include <vector>

#include "driftline/device.hpp"
#include "driftline/tpc/result.hpp"

namespace driftline::tpc {

/// Row r has the clusters from row_starts[r] up to row_starts[r + 1], sorted as in a ClusterRow.
template <class AnyCluster>
struct DeviceSector {
  std::uint8_t sector = 0;
  DeviceArray<AnyCluster> clusters;
  DeviceArray<std::uint32_t> row_starts;
};

/// As a BasicResult, with the clusters in the GPU's memory.
template <class AnyCluster>
struct BasicDeviceResult {
  std::vector<DeviceSector<AnyCluster>> sectors;
  std::vector<Pad> noisy_pads;
  Summary summary;
  std::vector<StageTime> stage_times;
};

using DeviceResult = BasicDeviceResult<Cluster>;
using PackedDeviceResult = BasicDeviceResult<PackedCluster>;

}  // namespace driftline::tpc
