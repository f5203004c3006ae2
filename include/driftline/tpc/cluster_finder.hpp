#pragma once

#include <memory>

#include "driftline/after.hpp"
#include "driftline/execution.hpp"
#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/device_result.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/tpc/networks.hpp"
#include "driftline/tpc/o2_buffers.hpp"
#include "driftline/tpc/page_view.hpp"
#include "driftline/tpc/result.hpp"
#include "driftline/tpc/settings.hpp"

namespace driftline::tpc {

/// Extras of one call.
struct Request {
  bool digit_states = false;
  bool stage_times = false;
  Progress progress;
  bool windows = false;  ///< Needs no networks.
  /// That of the whole frame's latest digit, for a call that sees only some of its sectors.
  int latest_time = 0;
};

class Engine;

/// Turns the digits of one time frame into clusters. Immutable, cheap to copy and safe to share between threads.
/// Every function throws InputError for bad input, and DeviceError if a GPU fails.
class ClusterFinder {
 public:
  explicit ClusterFinder(Geometry geometry, const Settings& settings = {}, const Calibration& calibration = {},
                         const Execution& execution = {}, const Networks& networks = {});

  [[nodiscard]] Result find(const DigitView& digits, const Request& request = {}) const;
  [[nodiscard]] PackedResult find_packed(const DigitView& digits, const Request& request = {}) const;

  /// These reuse the memory of `result`, which saves page faults in a loop over frames.
  void find_into(Result& result, const DigitView& digits, const Request& request = {}) const;
  void find_into(PackedResult& result, const DigitView& digits, const Request& request = {}) const;

  /// The back end cpu reads them in place if each sector is in time order, unless hip_tail_filter or rebin_time is set.
  /// Errors count the digits through all the sectors.
  void find_in_o2_digits(Result& result, O2Sectors sectors, const Request& request = {}) const;
  void find_in_o2_digits(PackedResult& result, O2Sectors sectors, const Request& request = {}) const;

  /// Lays the clusters of `result` out as O2 does: all in a row, by sector and pad row, with the number in each pad row
  /// at counts[sector * geometry().rows() + row]. Returns how many there are. If `clusters` cannot hold them it writes
  /// nothing, and may be called again with more room.
  [[nodiscard]] std::size_t write_flat(const PackedResult& result, std::span<PackedCluster> clusters,
                                       std::span<std::uint32_t> counts) const;

  /// Decodes straight into the finder, with no list of digits between. Needs ALICE's pad plane.
  void find_in_pages(Result& result, const PageView& pages, const Request& request = {}) const;
  void find_in_pages(PackedResult& result, const PageView& pages, const Request& request = {}) const;

  /// For the GPU's back ends. The columns of `digits` lie in the device's memory, are fully written, and have no
  /// labels. Unless they are sorted by sector and time they take a detour through the host. Reuses the memory of
  /// `result`.
  void find_on_device(DeviceResult& result, const DigitView& digits, const Request& request = {}) const;
  void find_on_device(PackedDeviceResult& result, const DigitView& digits, const Request& request = {}) const;
  /// For digits that the caller's work on the device is still writing. `result` is not written before that work ends.
  void find_on_device(DeviceResult& result, const DigitView& digits, After after, const Request& request = {}) const;
  void find_on_device(PackedDeviceResult& result, const DigitView& digits, After after,
                      const Request& request = {}) const;

  [[nodiscard]] const Geometry& geometry() const;
  [[nodiscard]] const Settings& settings() const;

 private:
  template <class AnyCluster>
  friend class BasicClusterStream;
  friend class StretchFinder;

  std::shared_ptr<const Engine> engine_;
};

}  // namespace driftline::tpc
