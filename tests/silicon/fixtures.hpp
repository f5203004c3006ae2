#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "driftline/silicon/track_finder.hpp"
#include "driftline/sim/silicon/simulation.hpp"
#include "driftline/truth/silicon/score.hpp"
#include "support.hpp"

namespace driftline::silicon {

inline const Geometry& toy_detector() {
  static const Geometry geometry = sim::toy_silicon_geometry();
  return geometry;
}

inline sim::SiliconEvent toy_event(const sim::SiliconSettings& settings, const Geometry& geometry = toy_detector()) {
  return sim::SiliconSimulation(settings, geometry).event(0);
}

template <class Change>
Geometry toy_detector_with(Change change) {
  std::vector<Module> modules(toy_detector().modules().begin(), toy_detector().modules().end());
  change(modules);
  return Geometry(std::move(modules));
}

/// Those rows, in that order.
inline Event rows_of(const Event& event, const std::vector<std::uint32_t>& rows) {
  const auto pick = [&](const auto& column) {
    std::remove_cvref_t<decltype(column)> picked;
    for (std::size_t row = 0; row < rows.size() && !column.empty(); ++row) picked.push_back(column[rows[row]]);
    return picked;
  };
  return {pick(event.x),       pick(event.y),       pick(event.z),      pick(event.module),
          pick(event.sigma_u), pick(event.sigma_v), pick(event.size_u), pick(event.size_v)};
}

inline void expect_same_tracks(const Result& found, const Result& expected) {
  EXPECT_TRUE(found.tracks == expected.tracks);
  EXPECT_EQ(found.hits, expected.hits);
  EXPECT_TRUE(found.summary == expected.summary) << found.summary.text() << " against " << expected.summary.text();
}

/// Over some of the toy's events, by name.
inline std::map<std::string, double> figures_of(const TrackFinder& finder, const sim::SiliconSettings& settings,
                                                const truth::SiliconCuts& cuts = {}) {
  truth::SiliconScore score(cuts);
  sim::SiliconSimulation(settings, finder.geometry()).for_each_event([&](const sim::SiliconEvent& event) {
    const Result result = finder.find(event.hits.view());
    EXPECT_THAT(result.summary.warnings(), testing::IsEmpty());
    std::vector<truth::ScoredTrack> tracks;
    for (const Track& track : result.tracks) {
      truth::FittedPerigee fit{{track.d0, track.z0, track.phi, track.theta, track.qop}};
      for (std::size_t i = 0; i < fit.error.size(); ++i) fit.error[i] = std::sqrt(track.covariance[i * (i + 3) / 2]);
      tracks.push_back({{result.hits_of(track).begin(), result.hits_of(track).end()}, fit});
    }
    score.add(event.hits.view(), {event.particle_id, event.weight, event.particles}, tracks);
  });
  std::map<std::string, double> figures;
  for (const auto& figure : score.figures()) figures[figure.name] = figure.value;
  return figures;
}

}  // namespace driftline::silicon
