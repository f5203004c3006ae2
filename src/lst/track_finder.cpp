#include "driftline/lst/track_finder.hpp"

#include <algorithm>
#include <chrono>
#include <format>

#include "core/pool.hpp"
#include "core/progress_meter.hpp"
#include "driftline/error.hpp"
#include "lst/gpu/gpu_finder.hpp"
#include "lst/job.hpp"
#include "lst/rules/features.hpp"
#include "lst/rules/record.hpp"

namespace driftline::lst {
namespace {

struct Stage {
  std::string_view name;
  void (*run)(const EventWork&);
};

constexpr std::array<Stage, 9> stages{{{"hits", group_hits},
                                       {"seeds", prepare_seeds},
                                       {"mini_doublets", build_mini_doublets},
                                       {"segments", build_segments},
                                       {"triplets", build_triplets},
                                       {"quintuplets", build_quintuplets},
                                       {"seeded_quintuplets", build_seeded_quintuplets},
                                       {"seeded_triplets", build_seeded_triplets},
                                       {"tracks", build_tracks}}};

void emit_candidates(const EventWork& job, Result& result) {
  std::vector<Candidate> unordered =
      job.setup.settings.cleaning == Cleaning::cms_2025 ? clean_as_cms_2025(job) : clean_by_quality(job);
  std::vector<std::tuple<std::size_t, ChainKind, std::int32_t, Candidate*>> order;
  order.reserve(unordered.size());
  for (Candidate& candidate : unordered) {
    const std::size_t type = order_of(candidate.type);
    order.emplace_back(type, candidate.built_as, candidate.index, &candidate);
    ++result.summary.candidates[type];
  }
  std::ranges::sort(order);
  result.candidates.reserve(order.size());
  for (const auto& entry : order) result.candidates.push_back(std::move(*std::get<Candidate*>(entry)));
  result.summary.pruned = job.work.pruned;
}

template <class Object>
std::vector<Features> features_of_each(const EventColumns& scene, const std::vector<Object>& objects) {
  std::vector<Features> all;
  all.reserve(objects.size());
  for (const Object& object : objects) all.push_back(features_of(scene, object));
  return all;
}

}  // namespace

class TrackFinder::Implementation {
 public:
  Implementation(Geometry geometry, const Settings& settings, const Networks& networks, const Execution& execution)
      : executor(execution.threads), setup(std::move(geometry), settings, networks, execution, executor) {
    if (runs_gpu_kernels(execution.backend)) cuda.emplace(setup, execution, executor.threads());
  }

  [[nodiscard]] Result find(const EventView& event, const Request& request, const Executor& threads) const {
    if (!cuda) return find_on_cpu(event, request, threads);
    if (std::optional<Result> result = cuda->find(event, request)) return std::move(*result);
    const auto work = workspaces_.borrow();
    group_hits({setup, threads, event, *work});
    prepare_seeds({setup, threads, event, *work});
    throw std::logic_error("the GPU refused an event in which the CPU finds no fault");
  }

  Executor executor;
  Setup setup;
  std::optional<on_gpu::GpuFinder> cuda;

 private:
  [[nodiscard]] Result find_on_cpu(const EventView& event, const Request& request, const Executor& threads) const {
    const auto work = workspaces_.borrow();
    work->pruned = {};
    const EventWork job{setup, threads, event, *work};
    Result result{.summary = {.events = 1, .hits = event.sensor.size()}};
    const auto timed = [&](std::string_view name, const auto& run) {
      const auto start = std::chrono::steady_clock::now();
      run(job);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (request.stage_times) result.stage_times.push_back({std::string(name), taken.count()});
    };
    for (const Stage& stage : stages) timed(stage.name, stage.run);
    timed("candidates", [&](const EventWork& finished) { emit_candidates(finished, result); });

    const Objects& objects = work->objects;
    if (request.objects || request.features) result.objects = objects;
    if (request.features) {
      for (const ChainKind kind : chain_kinds)
        result.chain_features[static_cast<std::size_t>(kind)] = features_of_each(job.scene(), objects.of_kind(kind));
      result.track_features = features_of_each(job.scene(), objects.tracks);
    }
    return result;
  }

  mutable Pool<Workspace> workspaces_;
};

TrackFinder::TrackFinder(Geometry geometry, const Settings& settings, const Networks& networks,
                         const Execution& execution)
    : implementation_(std::make_shared<Implementation>(std::move(geometry), settings, networks, execution)) {}

Result TrackFinder::find(const EventView& event, const Request& request) const {
  return implementation_->find(event, request, implementation_->executor);
}

std::vector<Result> TrackFinder::find_each(std::span<const EventView> events, const Request& request,
                                           std::size_t first_number) const {
  const Executor one_thread(1);
  const Executor& within = events.size() == 1 ? implementation_->executor : one_thread;
  std::vector<Result> results(events.size());
  std::vector<std::uint8_t> failed(events.size());
  ProgressMeter meter(request.progress, events.size());
  const auto attempt = [&](std::size_t index) {
    try {
      results[index] = implementation_->find(events[index], request, within);
    } catch (const InputError&) {
      failed[index] = 1;
    } catch (const DeviceMemoryError&) {
      failed[index] = 1;
    }
    meter.advance(1);
  };
  const auto& cuda = implementation_->cuda;
  if (cuda) {
    gpu::run_each(events.size(), cuda->device().jobs_in_flight(), attempt);
  } else {
    implementation_->executor.for_each(events.size(), attempt);
  }
  // Again and in order, so that the first fault is reported however the threads ran, and each has the GPU to itself.
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (failed[index] == 0) continue;
    const std::string name = std::format("event {}", first_number + index);
    try {
      results[index] = naming(name, [&] { return find(events[index], request); });
    } catch (const DeviceMemoryError& error) {
      throw DeviceMemoryError(name + ": " + error.what());
    }
  }
  return results;
}

std::vector<std::array<std::uint32_t, 2>> TrackFinder::connections() const {
  const std::span<const Module> modules = geometry().modules();
  std::vector<std::array<std::uint32_t, 2>> pairs;
  for (std::size_t from = 0; from < modules.size(); ++from) {
    for (const Range& stretch : implementation_->setup.successors[from]) {
      for (std::int32_t to = stretch.first; to < stretch.end; ++to) pairs.push_back({modules[from].id, modules[to].id});
    }
  }
  return pairs;
}

const Geometry& TrackFinder::geometry() const { return implementation_->setup.geometry; }
const Settings& TrackFinder::settings() const { return implementation_->setup.settings; }
int TrackFinder::threads() const { return implementation_->executor.threads(); }

}  // namespace driftline::lst
