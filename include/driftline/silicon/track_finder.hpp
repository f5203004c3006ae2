#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "driftline/execution.hpp"
#include "driftline/silicon/event.hpp"
#include "driftline/silicon/geometry.hpp"
#include "driftline/silicon/networks.hpp"
#include "driftline/silicon/settings.hpp"
#include "driftline/silicon/summary.hpp"
#include "driftline/silicon/track.hpp"
#include "driftline/tracking/field_map.hpp"

namespace driftline::silicon {

using tracking::FieldMap;
using tracking::FieldPoint;

struct Conditions {
  std::optional<FieldMap> field_map;  ///< With r and z in mm. Without one, Settings::field is uniform.
};

/// Extras of one call.
struct Request {
  bool samples = false;
  bool stage_times = false;
  Progress progress;  ///< From find_each(), as events finish.
};

/// All that one network was asked, for training it.
struct Samples {
  std::size_t inputs = 0;
  std::vector<float> features;        ///< `inputs` for each sample.
  std::vector<std::uint32_t> starts;  ///< Of each sample's hits, and then their end.
  std::vector<std::uint32_t> hits;    ///< For the hit classifier: the hit in question, and then those of the track.
};

struct Result {
  std::vector<Track> tracks;        ///< By falling pT.
  std::vector<std::uint32_t> hits;  ///< Places in the event's columns. No hit is on two tracks.
  Summary summary;
  std::array<Samples, network_roles.size()> samples;  ///< In the order of network_roles.
  std::vector<StageTime> stage_times;

  [[nodiscard]] std::span<const std::uint32_t> hits_of(const Track& track) const {
    return std::span(hits).subspan(track.first_hit, track.hit_count);
  }
};

/// Turns an event's hits into fitted tracks. Immutable, cheap to copy and safe to share between threads. Every function
/// throws InputError for bad input, as the constructor does for a back end other than cpu and reference.
class TrackFinder {
 public:
  explicit TrackFinder(Geometry geometry, const Settings& settings = {}, const Networks& networks = Networks::shipped(),
                       const Execution& execution = {}, Conditions conditions = {});

  /// Spreads one event over the threads.
  [[nodiscard]] Result find(const EventView& event, const Request& request = {}) const;
  /// Gives each thread events of its own, which is more efficient. Errors number the events from `first_number`.
  [[nodiscard]] std::vector<Result> find_each(std::span<const EventView> events, const Request& request = {},
                                              std::size_t first_number = 0) const;

  /// These reuse the memory of the tracks and hits that they are given. If they throw, the results are only fit for
  /// reuse.
  void find_into(Result& result, const EventView& event, const Request& request = {}) const;
  void find_each_into(std::vector<Result>& results, std::span<const EventView> events, const Request& request = {},
                      std::size_t first_number = 0) const;

  [[nodiscard]] const Geometry& geometry() const;
  /// With a field map, their field is the map's at the origin.
  [[nodiscard]] const Settings& settings() const;
  [[nodiscard]] const Conditions& conditions() const;
  [[nodiscard]] int threads() const;

 private:
  class Implementation;
  std::shared_ptr<const Implementation> implementation_;
};

}  // namespace driftline::silicon
