#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "driftline/truth/tracker/score.hpp"
#include "sim/tracker/sensors.hpp"
#include "support.hpp"

namespace driftline::lst {

inline const Geometry& builtin() {
  static const Geometry geometry = Geometry::builtin();
  return geometry;
}

inline const TrackFinder& default_finder() {
  static const TrackFinder finder(builtin());
  return finder;
}

inline const Module& module_of(std::uint32_t sensor) {
  return *std::ranges::find_if(builtin().modules(), [&](const Module& module) {
    return module.sensors[0].id == sensor || module.sensors[1].id == sensor;
  });
}

inline void add_hit(Event& event, std::uint32_t sensor, const Vector3<float>& position) {
  event.sensor.push_back(sensor);
  event.x.push_back(position.x);
  event.y.push_back(position.y);
  event.z.push_back(position.z);
}

/// A positive particle that neither scatters nor loses energy.
struct IdealTrack {
  double pt = 5;
  double eta = 0.3;
  double phi = 1;
  sim::tracker::Vector vertex{};
  std::vector<int> silent_layers;

  /// The exact crossings of the built-in tracker's sensors.
  void add_hits(Event& event) const {
    static const sim::tracker::SensorGrid sensors(builtin());
    sim::tracker::Helix path = helix();
    while (const auto crossing = sensors.next_crossing(path, 300)) {
      const std::uint32_t sensor = sensors[crossing->plane].cells.id;
      if (std::ranges::count(silent_layers, module_of(sensor).layer) == 0)
        add_hit(event, sensor, path.position(crossing->path).rounded());
      const double beyond = crossing->path + 1e-3;
      path = sim::tracker::Helix(path.position(beyond), pt * std::cosh(eta) * path.direction(beyond), 1, 3.8);
    }
  }

  /// For a track from the origin.
  void add_seed(Event& event) const {
    const double last = helix().path_to_radius(10).value_or(0);
    const auto first = static_cast<std::int32_t>(4 * event.seeds.size());
    event.seeds.push_back({.iteration = 4,
                           .charge = 1,
                           .momentum = momentum_at(0).rounded(),
                           .pt_error = static_cast<float>(0.03 * pt),
                           .eta_error = 1e-3F,
                           .last_position = helix().position(last).rounded(),
                           .last_momentum = momentum_at(last).rounded(),
                           .hit_count = 4,
                           .hits = {{{first}, {first + 1}, {first + 2}, {first + 3}}}});
  }

  [[nodiscard]] Event event(bool with_seed = true) const {
    Event made;
    add_hits(made);
    if (with_seed) add_seed(made);
    return made;
  }

 private:
  [[nodiscard]] sim::tracker::Helix helix() const {
    return {vertex, sim::tracker::Vector::from_pt_eta_phi(pt, eta, phi), 1, 3.8};
  }
  [[nodiscard]] sim::tracker::Vector momentum_at(double path) const {
    return pt * std::cosh(eta) * helix().direction(path);
  }
};

inline std::vector<truth::LabelledEvent> simulated(const sim::LstSettings& settings) {
  const sim::LstSimulation simulation(builtin(), settings);
  std::vector<truth::LabelledEvent> events(settings.events);
  for (std::size_t number = 0; number < events.size(); ++number) events[number] = simulation.event(number);
  return events;
}

}  // namespace driftline::lst
