#include "checks.hpp"
#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "driftline/tpc/cluster_stream.hpp"
#include "driftline/tpc/device_result.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/tpc/networks.hpp"
#include "driftline/tpc/page_view.hpp"
#include "driftline/tpc/result.hpp"
#include "driftline/tpc/settings.hpp"

namespace released {
namespace {

static_assert(tpc::position_steps == 64 && tpc::sigma_steps == 32 && tpc::charge_steps == 16);
static_assert(tpc::flag::split_in_pad == 1 && tpc::flag::split_in_time == 2 && tpc::flag::edge == 4 &&
              tpc::flag::single == 8);
static_assert(tpc::PackedCluster::time_bits == 24 && tpc::PackedCluster::time_mask == 0xFFFFFF &&
              tpc::PackedCluster::time_bins == 262'144 && tpc::PackedCluster::max_pads == 1024 &&
              sizeof(tpc::PackedCluster) == 12);
static_assert(tpc::max_time_bin >= 2'000'000'000 && tpc::max_digits >= 4'000'000'000 && tpc::max_window_times >= 16);
static_assert(tpc::max_sectors >= 256 && tpc::max_rows >= 4096 && tpc::max_pads_per_row >= 8192 &&
              tpc::max_pads_per_sector >= 1 << 20);
static_assert(count_from(-1, tpc::EdgeRule::o2_2024, tpc::EdgeRule::one_pad, tpc::EdgeRule::two_pads));
static_assert(std::same_as<tpc::Label, std::int64_t>);
static_assert(std::totally_ordered<tpc::Pad> && std::totally_ordered<tpc::Cell>);
static_assert(comparable<tpc::Cluster, tpc::PackedCluster, tpc::LabelLists, tpc::PadRow, tpc::Geometry,
                         tpc::ClusterRow<tpc::Cluster>, tpc::Summary, tpc::DigitState, tpc::PeakWindow>);
static_assert(copyable<tpc::Geometry, tpc::ClusterFinder, tpc::Result, tpc::Digits, tpc::Networks>);

[[gnu::used]] void use(const tpc::Cluster& cluster, const tpc::PackedCluster& packed, tpc::Digits& digits,
                       tpc::Summary& summary, std::size_t index) {
  gives<double>(cluster.time());
  gives<float>(cluster.pad());
  gives<float>(cluster.sigma_time());
  gives<float>(cluster.sigma_pad());
  gives<std::uint32_t>(packed.time_packed());
  gives<std::uint8_t>(packed.flags());
  const tpc::DigitView view = digits.view();
  gives<std::size_t>(view.size());
  gives<bool>(view.has_labels());
  gives<tpc::Cell>(view.cell(index));
  digits.add(view.cell(index), 1.0F);
  digits.reserve(index);
  gives<std::size_t>(digits.size());
  gives<std::span<const tpc::Label>>(digits.labels[index]);
  gives<std::string>((summary += tpc::Summary{}).text());
  gives<std::vector<std::string>>(summary.warnings());
}

[[gnu::used]] void use(const std::vector<tpc::PadRow>& rows, int number) {
  const tpc::Geometry geometry(rows);
  gives<bool>(tpc::Geometry(rows, number).has_pads_of_alice());
  gives<tpc::Geometry>(tpc::Geometry::alice());
  gives<tpc::Geometry>(tpc::Geometry::rectangular(number, number));
  gives<tpc::PadRow>(geometry.row(number));
  gives<int>(geometry.sectors());
  gives<int>(geometry.rows());
  gives<int>(geometry.pads(number));
  gives<int>(geometry.first_pad(number));
  gives<int>(geometry.pads_per_sector());
  gives<int>(geometry.longest_row());
}

[[gnu::used]] void use(const tpc::Geometry& geometry, const tpc::Calibration& calibration, const Execution& execution,
                       std::string_view name,
                       const std::function<nn::Model(const std::string&, std::span<const std::byte>)>& load) {
  tpc::Settings settings = tpc::Settings::preset(name);
  gives<int>(settings.neural.inputs());
  gives<std::vector<Setting>>(tpc::describe(settings));
  tpc::check(settings);
  const tpc::Networks networks = tpc::Networks::shipped();
  gives<tpc::Settings>(tpc::Networks::shipped(load).adapt());
  gives<tpc::Settings>(networks.adapt(settings));
  gives<tpc::Geometry>(tpc::ClusterFinder(geometry).geometry());
  gives<tpc::Settings>(tpc::ClusterFinder(geometry, settings, calibration, execution, networks).settings());
}

template <class Record, class Result, class DeviceResult, class Stream>
[[gnu::used]] void use_records(const tpc::ClusterFinder& finder, const tpc::DigitView& digits,
                               const tpc::PageView& pages, const tpc::Request& request) {
  static_assert(std::same_as<Result, tpc::BasicResult<Record>> &&
                std::same_as<DeviceResult, tpc::BasicDeviceResult<Record>> &&
                std::same_as<Stream, tpc::BasicClusterStream<Record>>);
  Result result;
  finder.find_into(result, digits);
  finder.find_into(result, digits, request);
  finder.find_in_pages(result, pages);
  finder.find_in_pages(result, pages, request);
  DeviceResult on_device;
  finder.find_on_device(on_device, digits);
  finder.find_on_device(on_device, digits, request);
  Stream stream(finder);
  stream = Stream(finder, tpc::raw::Settings{}, std::optional(*pages.map));
  gives<Result>(stream.add_digits(digits));
  gives<Result>(stream.add_pages(tpc::raw::Bytes{}));
  gives<Result>(stream.finish());
  gives<tpc::raw::Report>(Stream(std::move(stream)).page_report());
}

[[gnu::used]] void use(const tpc::ClusterFinder& finder, const tpc::DigitView& digits, const tpc::PageView& pages,
                       const tpc::Request& request) {
  gives<tpc::Result>(finder.find(digits));
  gives<tpc::Result>(finder.find(digits, request));
  gives<tpc::PackedResult>(finder.find_packed(digits));
  gives<tpc::PackedResult>(finder.find_packed(digits, request));
  use_records<tpc::Cluster, tpc::Result, tpc::DeviceResult, tpc::ClusterStream>(finder, digits, pages, request);
  use_records<tpc::PackedCluster, tpc::PackedResult, tpc::PackedDeviceResult, tpc::PackedClusterStream>(finder, digits,
                                                                                                        pages, request);
}

}  // namespace
}  // namespace released
