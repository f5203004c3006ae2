#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "driftline/after.hpp"
#include "driftline/device.hpp"
#include "driftline/execution.hpp"
#include "driftline/lst/candidate.hpp"
#include "driftline/lst/conditions.hpp"
#include "driftline/lst/event.hpp"
#include "driftline/lst/networks.hpp"
#include "driftline/lst/objects.hpp"
#include "driftline/lst/seed_columns.hpp"
#include "driftline/lst/settings.hpp"
#include "driftline/lst/summary.hpp"

namespace driftline::lst {

/// Extras of one call.
struct Request {
  bool objects = false;
  bool features = false;  ///< Implies `objects`.
  bool stage_times = false;
  Progress progress;  ///< From find_each(), as events finish.
};

/// What the networks see of one chain or track.
struct Features {
  std::array<float, classifier_inputs> classifier;
  std::array<float, embedding_inputs> embedding;
  Direction direction;                          ///< The one that cms-2025 cleaning compares.
  std::array<float, added_track_inputs> added;  ///< A track's inputs after those of `classifier`.
};

struct Result {
  std::vector<Candidate> candidates;  ///< By type as in candidate_types, and then by built_as and index.
  Summary summary;
  Objects objects;
  std::array<std::vector<Features>, chain_kinds.size()> chain_features;  ///< In the order of chain_kinds.
  std::vector<Features> track_features;
  std::vector<StageTime> stage_times;
  std::vector<Features> bare_seed_features;
  std::vector<Features> kinked_track_features;
};

/// Turns an event's outer-tracker hits and pixel seeds into track candidates. Immutable, cheap to copy and safe to
/// share between threads. Every function throws InputError for bad input, and DeviceError if a GPU fails.
class TrackFinder {
 public:
  explicit TrackFinder(Geometry geometry, const Settings& settings = {}, const Networks& networks = Networks::shipped(),
                       const Execution& execution = {}, Conditions conditions = {});

  /// Spreads one event over the threads.
  [[nodiscard]] Result find(const EventView& event, const Request& request = {}) const;
  /// Gives each thread events of its own, which is more efficient. Errors number the events from `first_number`.
  [[nodiscard]] std::vector<Result> find_each(std::span<const EventView> events, const Request& request = {},
                                              std::size_t first_number = 0) const;

  /// These reuse the memory of the candidates that they are given. If they throw, the results are only fit for reuse.
  void find_into(Result& result, const EventView& event, const Request& request = {}) const;
  void find_each_into(std::vector<Result>& results, std::span<const EventView> events, const Request& request = {},
                      std::size_t first_number = 0) const;
  /// The same, with `seeds` in place of event.seeds, which must be empty.
  void find_with_seeds(Result& result, const EventView& event, const SeedColumns& seeds,
                       const Request& request = {}) const;
  /// For a GPU's back end, with the outer hits in the device's memory. Seeds and pixel hits may lie there or on the
  /// host. What lies on the device is read `after` the caller's work. `result` is the host's.
  void find_on_device(Result& result, const EventView& event, After after = After::nothing(),
                      const Request& request = {}) const;

  /// The pairs of module ids between which segments are sought, inner first.
  [[nodiscard]] std::vector<std::array<std::uint32_t, 2>> connections() const;
  [[nodiscard]] const Geometry& geometry() const;
  [[nodiscard]] const Settings& settings() const;
  [[nodiscard]] const Conditions& conditions() const;
  [[nodiscard]] int threads() const;

 private:
  friend class MaterialEstimator;
  class Implementation;
  std::shared_ptr<const Implementation> implementation_;
};

}  // namespace driftline::lst
