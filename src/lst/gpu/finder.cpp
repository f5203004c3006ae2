#include <format>
#include <utility>

#include "core/pool.hpp"
#include "gpu/device.hpp"
#include "lst/backend.hpp"
#include "lst/checks/input.hpp"
#include "lst/export.hpp"
#include "lst/gpu/event_job.hpp"

namespace driftline::lst {
namespace {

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
    return find_given({with_seed_records(given, *records)}, After::nothing(), request, std::move(reused));
  }

  [[nodiscard]] std::optional<Result> find_on_device(const EventView& event, After after, const Request& request,
                                                     Result&& reused) const override {
    const on_gpu::GivenEvent given{event, device_.driver().get()};
    given.require_sound_places();
    return find_given(given, after, request, std::move(reused));
  }

  void for_each_event(std::size_t count, const std::function<void(std::size_t)>& work) const override {
    gpu::run_each(count, device_.jobs_in_flight(), work);
  }

 private:
  [[nodiscard]] std::optional<Result> find_given(const on_gpu::GivenEvent& given, After after, const Request& request,
                                                 Result result) const {
    const auto expected = expectations_.borrow();
    expected->input.learn(on_gpu::InputRoom::lengths_of(tables_.detector, given.view));
    const Vector3<float> last_beam_spot = std::exchange(expected->beam_spot, given.view.beam_spot);
    bool may_replay = on_gpu::same_place(last_beam_spot, given.view.beam_spot) && !request.stage_times;
    for (;; may_replay = false) {
      const bool is_exact = !expected->lists.is_trusted();
      const bool replays = may_replay && !is_exact;
      try {
        const gpu::Outcome outcome = attempt({tables_, given, request}, after, replays, *expected, result);
        if (outcome == gpu::Outcome::complete) return result;
        if (outcome == gpu::Outcome::refused) return std::nullopt;
      } catch (const DeviceMemoryError& error) {
        if (is_exact) {
          throw DeviceMemoryError(std::format("with {} hits and {} seeds it is too large for the device: {}",
                                              given.view.sensor.size(), given.view.seeds.size(), error.what()));
        }
        *expected = {};
      } catch (const DeviceError&) {
        // Another thread that waits for the whole device spoils a recording. A real fault will show again.
        if (!replays) throw;
      }
    }
  }

  gpu::Outcome attempt(const on_gpu::EventJob& job, After after, bool replays, on_gpu::Expectations& expected,
                       Result& result) const {
    gpu::Outcome outcome{};
    device_.run([&](gpu::Queue& queue) {
      queue.start(after);
      on_gpu::Attempt made = replays ? job.replay(queue, expected) : job.launch(queue, expected);
      outcome = made.outcome;
      if (outcome == gpu::Outcome::refused && job.given.device != nullptr)
        require_sound_values(made.input, setup_.detector);
      if (outcome != gpu::Outcome::complete) return;
      static_cast<DetectorView&>(made.event) = setup_.detector;
      take_input(made.event, made.input);
      result = result_of(made.event, setup_, job.request, std::move(result));
      result.stage_times = std::move(made.stage_times);
    });
    return outcome;
  }

  const Setup& setup_;
  gpu::Device device_;
  on_gpu::Tables tables_;
  mutable Pool<on_gpu::Expectations> expectations_;
  mutable Pool<std::vector<Seed>> seed_records_;
};

}  // namespace

std::unique_ptr<Finder> make_gpu_finder(const Setup& setup, int threads, const Execution& execution) {
  return std::make_unique<GpuFinder>(setup, threads, execution);
}

}  // namespace driftline::lst
