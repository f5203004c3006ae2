#include "driftline/lst/track_finder.hpp"

#include <algorithm>
#include <chrono>
#include <format>

#include "core/pool.hpp"
#include "driftline/error.hpp"
#include "lst/features.hpp"

namespace driftline::lst {
namespace {

struct Stage {
  std::string_view name;
  void (*run)(const Job&);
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

void emit_candidates(const Job& job, Result& result) {
  std::vector<Candidate> unordered =
      job.setup.settings.cleaning == Cleaning::cms_2025 ? clean_as_cms_2025(job) : clean_by_quality(job);
  std::vector<std::tuple<std::size_t, ChainKind, std::int32_t, Candidate*>> order;
  order.reserve(unordered.size());
  for (Candidate& candidate : unordered) {
    const std::size_t type = std::ranges::find(candidate_types, candidate.type) - candidate_types.begin();
    order.emplace_back(type, candidate.built_as, candidate.index, &candidate);
    ++result.summary.candidates[type];
  }
  std::ranges::sort(order);
  result.candidates.reserve(order.size());
  for (const auto& entry : order) result.candidates.push_back(std::move(*std::get<Candidate*>(entry)));
  result.summary.pruned = job.work.pruned;
}

}  // namespace

class TrackFinder::Implementation {
 public:
  Implementation(Geometry geometry, const Settings& settings, const Networks& networks, const Execution& execution)
      : executor(execution.threads), setup(std::move(geometry), settings, networks, execution, executor) {}

  [[nodiscard]] Result find(const EventView& event, const Request& request, const Executor& threads) const {
    const auto work = workspaces_.borrow();
    work->pruned = {};
    const Job job{setup, threads, event, *work};
    Result result{.summary = {.events = 1, .hits = event.sensor.size()}};
    const auto timed = [&](std::string_view name, const auto& run) {
      const auto start = std::chrono::steady_clock::now();
      run(job);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (request.stage_times) result.stage_times.push_back({std::string(name), taken.count()});
    };
    for (const Stage& stage : stages) timed(stage.name, stage.run);
    timed("candidates", [&](const Job& finished) { emit_candidates(finished, result); });

    const Objects& objects = work->objects;
    if (request.objects || request.features) result.objects = objects;
    if (request.features) {
      for (const ChainKind kind : chain_kinds)
        result.chain_features[static_cast<std::size_t>(kind)] = features_of(job, objects.of_kind(kind));
      result.track_features = features_of(job, objects.tracks);
    }
    return result;
  }

  Executor executor;
  Setup setup;

 private:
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
  std::vector<std::string> faults(events.size());
  implementation_->executor.for_each(events.size(), [&](std::size_t index) {
    try {
      results[index] = implementation_->find(events[index], request, within);
    } catch (const InputError& error) {
      faults[index] = error.what();  // Kept, so that the first one is reported however the threads ran.
    }
  });
  for (std::size_t index = 0; index < faults.size(); ++index) {
    if (!faults[index].empty()) throw InputError(std::format("event {}: {}", first_number + index, faults[index]));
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
