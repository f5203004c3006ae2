#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/tpc/raw/encoder.hpp"
#include "drive.hpp"
#include "tpc/device_digits.hpp"

namespace driftline::drive {

/// One of ALICE's sectors at 10% occupancy.
bool find_clusters(int time_bins, const std::string& pass) {
  const tpc::Geometry geometry = tpc::Geometry::alice();
  const tpc::Digits digits =
      sim::simulate_tpc(geometry, {.occupancy = 0.1F, .time_bins = time_bins, .sectors = {0}}).digits;
  const tpc::Networks networks = pass == "neural" ? tpc::Networks::shipped() : tpc::Networks{};
  const tpc::ClusterFinder cpu(geometry, networks.adapt(), {}, on_cpu, networks);
  const tpc::ClusterFinder gpu(geometry, networks.adapt(), {}, on_gpu, networks);

  tpc::PackedResult expected;
  tpc::PackedResult result;
  if (pass == "pages") {
    const auto map = tpc::raw::ChannelMap::stand_in();
    const auto file = tpc::raw::Encoder({.compact = true}, &map).encode(digits.view());
    const auto index = tpc::raw::index_pages(file);
    const tpc::PageView pages{&index, tpc::raw::pages_in(file), &map};
    cpu.find_in_pages(expected, pages);
    count_as("pages", [&] { gpu.find_in_pages(result, pages); });
  } else {
    expected = cpu.find_packed(digits.view());
    // The digits start on the device and the clusters end there, so their copies are not counted.
    const tpc::DeviceDigits on_device(digits, on_gpu);
    tpc::PackedDeviceResult found;
    count_as(pass.c_str(), [&] { gpu.find_on_device(found, on_device.view()); });
    result = tpc::on_host(found);
  }
  const bool equal = result.rows == expected.rows && result.noisy_pads == expected.noisy_pads;
  return report(pass.c_str(), equal, "digits", digits.size(), "clusters", result.summary.clusters);
}

}  // namespace driftline::drive
