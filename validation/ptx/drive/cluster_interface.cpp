// A caller with streams, memory and a current GPU of its own hands over digits.

#include <cuda_runtime_api.h>

#include <utility>

#include "caller.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "tpc/device_digits.hpp"

namespace driftline::drive {
namespace {

/// The finder is on GPU 1.
class Caller {
 public:
  Caller(const tpc::Digits& digits, const tpc::PackedResult& expected)
      : digits_(digits), expected_(expected), on_device_(digits, on_second) {}

  [[nodiscard]] bool finds(const tpc::DigitView& view, After after = After::nothing()) {
    finder_.find_on_device(found_, view, after);
    return tpc::on_host(found_).rows == expected_.rows;
  }
  [[nodiscard]] bool finds() { return finds(on_device_.view()); }

  void check_waits() {
    tpc::DigitView view = on_device_.view();
    const auto late = DeviceArray<float>::copy_of(digits_.charge, on_second);
    require_waits(late.span(), std::exchange(view.charge, late.span()),
                  [&](After after) { return finds(view, after); });
    require_refusal(view, After::stream(stream_on(0)), "not one of the finder's GPU");
    require_refusal(view, After::event(nullptr), "is null");
  }

  void check_pointers() {
    const std::size_t bytes = digits_.size() * sizeof(float);
    const auto with_charges = [&](const void* start) {
      tpc::DigitView view = on_device_.view();
      view.charge = {static_cast<const float*>(start), digits_.size()};
      return view;
    };
    void* pinned = nullptr;
    void* managed = nullptr;
    cudaMallocHost(&pinned, bytes);
    cudaMallocManaged(&managed, bytes);
    const DeviceMemory on_first(bytes, on_gpu);
    const DeviceMemory too_short(bytes - 1, on_second);
    require_refusal(digits_.view(), After::nothing(), "column sector must lie wholly in the memory of GPU 1");
    require_refusal(with_charges(pinned), After::nothing(), "column charge");
    require_refusal(with_charges(too_short.data()), After::nothing(), "column charge");
    require_refusal(with_charges(on_first.data()), After::nothing(), "lies on GPU 0");
    cudaMemcpyAsync(managed, digits_.charge.data(), bytes, cudaMemcpyDefault, stream_on(0));
    require(finds(with_charges(managed)), "managed memory gave other clusters");
  }

 private:
  void require_refusal(const tpc::DigitView& view, After after, const std::string& words) {
    drive::require_refusal([&] { finder_.find_on_device(found_, view, after); }, words);
  }

  const tpc::Digits& digits_;
  const tpc::PackedResult& expected_;
  tpc::DeviceDigits on_device_;
  tpc::ClusterFinder finder_{tpc::Geometry::rectangular(4, 40), {}, {}, on_second};
  tpc::PackedDeviceResult found_;
};

}  // namespace

bool check_cluster_interface(int time_bins) {
  const tpc::Geometry geometry = tpc::Geometry::rectangular(4, 40);
  const tpc::Digits digits =
      sim::simulate_tpc(geometry, {.occupancy = 0.1F, .time_bins = time_bins, .sectors = {0, 1, 2, 3}}).digits;
  const tpc::PackedResult expected = tpc::ClusterFinder(geometry, {}, {}, on_cpu).find_packed(digits.view());

  bool equal = true;
  cudaSetDevice(1);
  count_as("interface", [&] { equal = Caller(digits, expected).finds(); });
  require(!ptxsim_has_context(0), "a context was opened on a GPU that nobody named");

  cudaSetDevice(0);
  {
    Caller caller(digits, expected);
    require_current(0, "making a finder and device memory");
    // Freeing memory would run every stream, so the finder's must first have reached its size.
    for (int pass = 0; pass < 3; ++pass) equal &= caller.finds();
    require_current(0, "finding and reading clusters");
    caller.check_waits();
    caller.check_pointers();
    equal &= tpc::ClusterFinder(geometry, {}, {}, on_second).find_packed(digits.view()).rows == expected.rows;
    require_current(0, "finding from the host's memory");
  }
  require_current(0, "the destructors");
  return report("interface", equal, "digits", digits.size(), "clusters", expected.summary.clusters);
}

}  // namespace driftline::drive
