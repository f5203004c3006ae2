#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/tpc/raw/encoder.hpp"
#include "gpu/device.hpp"
#include "measure.hpp"
#include "tpc/device_digits.hpp"

namespace driftline::bench::for_tpc {
namespace {

using namespace tpc;

constexpr double bytes_per_digit = 13;

/// Four simulated sectors, repeated.
Digits frame_for(const Options& options) {
  const int distinct = options.quick ? 1 : 4;
  std::vector<Digits> simulated(distinct);
  for (int sector = 0; sector < distinct; ++sector) {
    simulated[sector] =
        sim::simulate_tpc(Geometry::alice(),
                          {.occupancy = 0.1F, .time_bins = options.quick ? 40 : 4000, .sectors = {sector}})
            .digits;
  }
  Digits frame;
  for (int sector = 0; sector < (options.quick ? 2 : raw::sectors); ++sector) {
    const Digits& source = simulated[sector % distinct];
    for (std::size_t i = 0; i < source.size(); ++i)
      frame.add({static_cast<std::uint8_t>(sector), source.row[i], source.pad[i], source.time[i]}, source.charge[i]);
  }
  return frame;
}

/// In bytes per second.
struct CopyRates {
  double bus;     ///< From pinned memory.
  double memory;  ///< Read and written together.
};

CopyRates copy_rates(const Options& options) {
  const std::size_t bytes = std::size_t{1} << (options.quick ? 20 : 29);
  CopyRates rates{};
  gpu::Device(options.execution, 1).run([&](gpu::Queue& queue) {
    const std::span<std::byte> pinned = queue.stage<std::byte>(bytes);
    std::ranges::fill(pinned, std::byte{1});
    const auto to = queue.allocate<std::byte>(bytes);
    const auto rate_from = [&](gpu::Span<std::byte> from) {
      return static_cast<double>(bytes) / seconds_for(options, [&] {
               queue.copy(to, from);
               queue.wait();
             });
    };
    rates = {rate_from({pinned.data(), static_cast<int>(bytes)}), 2 * rate_from(queue.zeros<std::byte>(bytes))};
  });
  return rates;
}

ClusterFinder finder_for(const Networks& networks, const Execution& execution) {
  return ClusterFinder(Geometry::alice(), networks.adapt(), {}, execution, networks);
}

}  // namespace

void measure(const Options& options) {
  const CopyRates rates = copy_rates(options);
  print_row("Copy rate from pinned memory", rates.bus / 1e9, "GB/s");
  print_row("Memory bandwidth", rates.memory / 1e9, "GB/s");

  const Digits digits = frame_for(options);
  const DeviceDigits on_device(digits, options.execution);
  const auto count = static_cast<double>(digits.size());
  const PackedResult expected = finder_for({}, {}).find_packed(digits.view());
  const ClusterFinder classical = finder_for({}, options.execution);

  PackedDeviceResult kept;
  double seconds = seconds_for(options, [&] { classical.find_on_device(kept, on_device.view()); });
  require_same(on_host(kept).rows == expected.rows, "the clusters on the device");
  const double floor =
      (count * bytes_per_digit + static_cast<double>(kept.summary.clusters * sizeof(PackedCluster))) / rates.memory;
  print_row("TPC, classical, on the device", count / seconds / 1e9, "G digits/s");
  print_row("The same", 100 * floor / seconds, "% of the memory-bandwidth floor");
  classical.find_on_device(kept, on_device.view(), {.stage_times = true});
  for (const auto& [stage, spent] : kept.stage_times)
    print_row("Stage " + stage, 1e3 * spent, "ms, summed over streams");

  PackedResult found;
  seconds = seconds_for(options, [&] { classical.find_into(found, digits.view()); });
  require_same(found.rows == expected.rows, "the clusters");
  print_row("TPC, classical, host to host", count / seconds / 1e9, "G digits/s");
  print_row("The same", 100 * count * bytes_per_digit / rates.bus / seconds, "% of the copy rate");

  const raw::ChannelMap map = raw::ChannelMap::stand_in();
  const std::vector<std::uint8_t> file = raw::Encoder({.compact = true}, &map).encode(digits.view());
  const raw::PageIndex index = raw::index_pages(file);
  const PageView pages{&index, raw::pages_in(file), &map};
  seconds = seconds_for(options, [&] { classical.find_in_pages(found, pages); });
  PackedResult from_pages;
  finder_for({}, {}).find_in_pages(from_pages, pages);
  require_same(found.rows == from_pages.rows, "the clusters from pages");
  print_row("TPC, dense pages, host to host", count / seconds / 1e9, "G digits/s");

  const ClusterFinder neural = finder_for(Networks::shipped(), options.execution);
  seconds = seconds_for(options, [&] { neural.find_on_device(kept, on_device.view()); });
  require_same(on_host(kept).rows == finder_for(Networks::shipped(), {}).find_packed(digits.view()).rows,
               "the neural clusters");
  print_row("TPC, neural, on the device", static_cast<double>(kept.summary.clusters) / seconds / 1e6, "M clusters/s");
}

}  // namespace driftline::bench::for_tpc
