#include "driftline/tpc/cluster_finder.hpp"

#include <utility>

#include "tpc/engine.hpp"
#include "tpc/o2_buffers.hpp"

namespace driftline::tpc {

ClusterFinder::ClusterFinder(Geometry geometry, const Settings& settings, const Calibration& calibration,
                             const Execution& execution, const Networks& networks)
    : engine_(std::make_shared<Engine>(Setup(std::move(geometry), settings, calibration, networks), execution)) {}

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
  engine_->find(result, {.digits = digits}, request);
}

void ClusterFinder::find_into(PackedResult& result, const DigitView& digits, const Request& request) const {
  engine_->find(result, {.digits = digits}, request);
}

void ClusterFinder::find_in_o2_digits(Result& result, O2Sectors sectors, const Request& request) const {
  engine_->find(result, {.o2_sectors = sectors}, request);
}

void ClusterFinder::find_in_o2_digits(PackedResult& result, O2Sectors sectors, const Request& request) const {
  engine_->find(result, {.o2_sectors = sectors}, request);
}

std::size_t ClusterFinder::write_flat(const PackedResult& result, std::span<PackedCluster> clusters,
                                      std::span<std::uint32_t> counts) const {
  return flatten(result, geometry().rows(), engine_->executor(), clusters, counts);
}

void ClusterFinder::find_in_pages(Result& result, const PageView& pages, const Request& request) const {
  engine_->find(result, {.pages = &pages}, request);
}

void ClusterFinder::find_in_pages(PackedResult& result, const PageView& pages, const Request& request) const {
  engine_->find(result, {.pages = &pages}, request);
}

void ClusterFinder::find_on_device(DeviceResult& result, const DigitView& digits, const Request& request) const {
  engine_->find_on_device(result, digits, After::nothing(), request);
}

void ClusterFinder::find_on_device(PackedDeviceResult& result, const DigitView& digits, const Request& request) const {
  engine_->find_on_device(result, digits, After::nothing(), request);
}

void ClusterFinder::find_on_device(DeviceResult& result, const DigitView& digits, After after,
                                   const Request& request) const {
  engine_->find_on_device(result, digits, after, request);
}

void ClusterFinder::find_on_device(PackedDeviceResult& result, const DigitView& digits, After after,
                                   const Request& request) const {
  engine_->find_on_device(result, digits, after, request);
}

const Geometry& ClusterFinder::geometry() const { return engine_->setup().geometry; }
const Settings& ClusterFinder::settings() const { return engine_->setup().settings; }

}  // namespace driftline::tpc
