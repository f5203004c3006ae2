#include "lst/gpu/gpu_finder.hpp"

#include <format>

#include "gpu/stage_timer.hpp"
#include "lst/gpu/work.hpp"
#include "lst/record.hpp"

namespace driftline::lst::on_gpu {
namespace {

constexpr std::array<std::pair<std::string_view, void (*)(Work&)>, 7> building_stages{
    {{"mini_doublets", build_mini_doublets},
     {"segments", build_segments},
     {"triplets", build_triplets},
     {"quintuplets", build_quintuplets},
     {"seeded_quintuplets", build_seeded_quintuplets},
     {"seeded_triplets", build_seeded_triplets},
     {"tracks", build_tracks}}};

Output queue_stages(Work& work, const EventView& event, gpu::StageTimer& timer) {
  group_hits(work, event);
  timer.book("hits");
  prepare_seeds(work, event);
  timer.book("seeds");
  for (const auto& [name, build] : building_stages) {
    build(work);
    timer.book(name);
  }
  return write_candidates(
      work, work.scene.settings.cleaning == Cleaning::cms_2025 ? clean_as_cms_2025(work) : clean_by_quality(work));
}

}  // namespace

GpuFinder::GpuFinder(const Setup& setup, const Execution& execution, int threads)
    : geometry_(setup.geometry),
      device_(execution, threads),
      tables_(device_.keep([&](gpu::Queue& queue) { return Tables(queue, setup); })) {}

gpu::Outcome GpuFinder::attempt(const EventView& event, const Request& request, gpu::Forecast& forecast,
                                Result& result) const {
  gpu::Outcome outcome{};
  device_.run([&](gpu::Queue& queue) {
    gpu::Pass pass(queue, forecast);
    gpu::StageTimer timer(queue, request.stage_times);
    Work work{pass, tables_, tables_.detector, queue.zeros<Tally>(1)};
    const Output output = queue_stages(work, event, timer);
    const auto count = queue.request(Span<const std::uint32_t>(output.records.count.exact, 1));
    const auto records = queue.request(output.records.items);
    auto crossings = queue.request(output.crossings.items);
    const auto tally = queue.request(work.tally);
    outcome = pass.finish();
    if (outcome != gpu::Outcome::complete) return;

    result = {.summary = {.events = 1, .hits = event.sensor.size(), .pruned = tally.front().pruned}};
    result.candidates.reserve(count.front());
    for (const auto& [record, modules] : records.first(count.front())) {
      result.candidates.push_back(candidate_of(record, crossings.first(modules), geometry_));
      crossings = crossings.subspan(modules);
      ++result.summary.candidates[order_of(record.type)];
    }
    timer.book("candidates");
    result.stage_times = std::move(timer.times);
    if (request.objects || request.features) result.objects = fetch_objects(work);
    if (request.features) fetch_features(work, result);
  });
  return outcome;
}

std::optional<Result> GpuFinder::find(const EventView& event, const Request& request) const {
  const std::size_t hits = event.sensor.size();
  if (hits > max_hits || event.seeds.size() > max_seeds || event.x.size() != hits || event.y.size() != hits ||
      event.z.size() != hits)
    return std::nullopt;
  const auto forecast = forecasts_.borrow();
  for (Result result;;) {
    const bool is_exact = forecast->empty();
    try {
      const gpu::Outcome outcome = attempt(event, request, *forecast, result);
      if (outcome == gpu::Outcome::complete) return result;
      if (outcome == gpu::Outcome::refused) return std::nullopt;
    } catch (const DeviceMemoryError& error) {
      if (is_exact) {
        throw DeviceMemoryError(std::format("with {} hits and {} seeds it is too large for the device: {}", hits,
                                            event.seeds.size(), error.what()));
      }
      forecast->clear();
    }
  }
}

}  // namespace driftline::lst::on_gpu
