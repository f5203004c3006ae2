#pragma once

#include <optional>

#include "core/pool.hpp"
#include "driftline/lst/track_finder.hpp"
#include "gpu/device.hpp"
#include "gpu/pass.hpp"
#include "lst/gpu/tables.hpp"

namespace driftline::lst::on_gpu {

/// The GPU's form. Once it has seen an event like the present one, the host queues every stage and waits only at the
/// end.
class GpuFinder {
 public:
  GpuFinder(const Setup& setup, const Execution& execution, int threads);

  /// Nothing if the event has a fault, which the CPU's first stages can name.
  [[nodiscard]] std::optional<Result> find(const EventView& event, const Request& request) const;
  [[nodiscard]] const gpu::Device& device() const { return device_; }

 private:
  gpu::Outcome attempt(const EventView& event, const Request& request, gpu::Forecast& forecast, Result& result) const;

  const Geometry& geometry_;
  gpu::Device device_;
  Tables tables_;
  mutable Pool<gpu::Forecast> forecasts_;
};

}  // namespace driftline::lst::on_gpu
