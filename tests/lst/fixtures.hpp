#pragma once

#include <algorithm>
#include <cmath>
#include <map>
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

/// For an IdealTrack, whose fit must not give it back any energy.
inline const TrackFinder& lossless_finder() {
  static const TrackFinder finder(builtin(), {.energy_loss = 0});
  return finder;
}

/// It falls by 13% at |z| = 2.7 m, three times as much as CMS's, and is free of divergence and curl.
inline FieldMap steep_solenoid(float central = 3.8F, float cm = 1) {
  constexpr float fall = 0.13F / (270 * 270);
  std::vector<FieldPoint> points;
  for (int row = 0; row <= 13; ++row) {
    for (int column = -30; column <= 30; ++column) {
      const float r = 10 * static_cast<float>(row);
      const float z = 10 * static_cast<float>(column);
      points.push_back({r * cm, z * cm, central * fall * z * r, central * (1 - fall * (z * z - r * r / 2))});
    }
  }
  return FieldMap(std::move(points));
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

  /// The same with its pixel hits.
  void add_seed_with_hits(Event& event) const {
    add_seed(event);
    for (const double radius : {3, 5, 8, 10}) {
      const auto [x, y, z] = helix().position(helix().path_to_radius(radius).value_or(0)).rounded();
      event.pixel_x.push_back(x);
      event.pixel_y.push_back(y);
      event.pixel_z.push_back(z);
    }
  }

  /// What goes on from where it passes that radius, turned by `turn` and with a `share` of its momentum.
  [[nodiscard]] IdealTrack beyond_kink(double radius, double turn, double share = 1) const {
    const double path = helix().path_to_radius(radius).value_or(0);
    return {share * pt, eta, helix().direction(path).phi() + turn, helix().position(path)};
  }

  [[nodiscard]] Event event(bool with_seed = true) const {
    Event made;
    add_hits(made);
    if (with_seed) add_seed(made);
    return made;
  }

  [[nodiscard]] sim::tracker::Helix helix() const {
    return {vertex, sim::tracker::Vector::from_pt_eta_phi(pt, eta, phi), 1, 3.8};
  }
  [[nodiscard]] sim::tracker::Vector momentum_at(double path) const {
    return pt * std::cosh(eta) * helix().direction(path);
  }
};

inline std::vector<truth::LabelledEvent> simulated(const sim::LstSettings& settings,
                                                   const std::optional<FieldMap>& field_map = {}) {
  const sim::LstSimulation simulation(builtin(), settings, field_map);
  std::vector<truth::LabelledEvent> events(settings.events);
  for (std::size_t number = 0; number < events.size(); ++number) events[number] = simulation.event(number);
  return events;
}

using Figures = std::map<std::string, double>;

inline Figures by_name(const std::vector<truth::LstScore::Figure>& list) {
  Figures figures;
  for (const auto& figure : list) figures[figure.name] = figure.value;
  return figures;
}

inline Figures scores_of(const std::vector<truth::LabelledEvent>& events,
                         const TrackFinder& finder = default_finder()) {
  truth::LstScore score;
  for (const truth::LabelledEvent& event : events) {
    std::vector<truth::ScoredCandidate> scored;
    for (const Candidate& found : finder.find(event.event.view()).candidates)
      scored.push_back(
          {std::string(name_of(found.type)), found.seed, hits_in(found.modules), found.pt, found.eta, found.phi});
    score.add(event, scored);
  }
  return by_name(score.figures());
}

inline Candidate only_candidate(const Event& event, const TrackFinder& finder = lossless_finder()) {
  const std::vector<Candidate> candidates = finder.find(event.view()).candidates;
  EXPECT_EQ(candidates.size(), 1);
  return candidates.at(0);
}

}  // namespace driftline::lst
