// Once it has seen an event like the present one, the host queues every stage and waits only at the end.
#include <format>

#include "core/pool.hpp"
#include "gpu/device.hpp"
#include "lst/backend.hpp"
#include "lst/export.hpp"
#include "lst/gpu/stages.hpp"

namespace driftline::lst {
namespace {

/// Starts a copy, which lasts until the queue's next job. The column is of no use until its count has arrived too.
template <class Id, class T>
void copy_to_host(gpu::Queue& queue, Column<Id, T>& column) {
  column.data = const_cast<T*>(queue.request(gpu::Span<T>(column.data, column.rows.bound)).data());
  if (column.rows.exact != nullptr)
    column.rows.exact = queue.request(gpu::Span<const std::uint32_t>(column.rows.exact, 1)).data();
}

/// Seeds go to the device in one piece, so columns are first gathered into `records`.
EventView with_seed_records(const EventInput& input, std::vector<Seed>& records) {
  EventView event = static_cast<const EventView&>(input);
  if (input.seed_columns == nullptr) return event;
  records.clear();
  for (std::size_t index = 0; index < input.seed_count(); ++index) records.push_back(input.seed(index));
  event.seeds = records;
  return event;
}

class GpuFinder final : public Finder {
 public:
  GpuFinder(const Setup& setup, int threads, const Execution& execution)
      : setup_(setup),
        device_(execution, threads),
        tables_(device_.keep([&](gpu::Queue& queue) { return on_gpu::Tables(queue, setup); })) {}

  [[nodiscard]] std::optional<Result> find(const EventInput& given, const Request& request,
                                           Result reused) const override {
    const auto records = seed_records_.borrow();
    const EventView input = with_seed_records(given, *records);
    const auto forecast = forecasts_.borrow();
    for (Result result = std::move(reused);;) {
      const bool is_exact = forecast->empty();
      try {
        const gpu::Outcome outcome = attempt(input, request, *forecast, result);
        if (outcome == gpu::Outcome::complete) return result;
        if (outcome == gpu::Outcome::refused) return std::nullopt;
      } catch (const DeviceMemoryError& error) {
        if (is_exact) {
          throw DeviceMemoryError(std::format("with {} hits and {} seeds it is too large for the device: {}",
                                              input.sensor.size(), input.seeds.size(), error.what()));
        }
        forecast->clear();
      }
    }
  }

  void for_each_event(std::size_t count, const std::function<void(std::size_t)>& work) const override {
    gpu::run_each(count, device_.jobs_in_flight(), work);
  }

 private:
  gpu::Outcome attempt(const EventView& input, const Request& request, gpu::Forecast& forecast, Result& result) const {
    gpu::Outcome outcome{};
    device_.run([&](gpu::Queue& queue) {
      gpu::Pass pass(queue, forecast);
      gpu::StageTimer timer(queue, request.stage_times);
      EventColumns event = on_gpu::queue_stages(pass, tables_, input, timer);
      for_each_exported_column(event, request, [&](auto& column) { copy_to_host(queue, column); });
      outcome = pass.finish();
      if (outcome != gpu::Outcome::complete) return;
      static_cast<DetectorView&>(event) = setup_.detector;
      take_input(event, input);
      result = result_of(event, setup_, request, std::move(result));
      if (request.stage_times) timer.book(std::string(timer.times.back().stage));
      result.stage_times = std::move(timer.times);
    });
    return outcome;
  }

  const Setup& setup_;
  gpu::Device device_;
  on_gpu::Tables tables_;
  mutable Pool<gpu::Forecast> forecasts_;
  mutable Pool<std::vector<Seed>> seed_records_;
};

}  // namespace

std::unique_ptr<Finder> make_gpu_finder(const Setup& setup, int threads, const Execution& execution) {
  return std::make_unique<GpuFinder>(setup, threads, execution);
}

}  // namespace driftline::lst
