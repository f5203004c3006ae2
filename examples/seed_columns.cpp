// The track finder inside a framework such as CMSSW: its columns of seeds, and one result for all events.
#include <format>
#include <iostream>

#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tracker/simulation.hpp"

namespace lst = driftline::lst;

namespace {

/// Stands in for the vectors that the framework has filled.
struct Branches {
  std::vector<float> px, py, pz, dxy, dz, ptErr, etaErr, lastX, lastY, lastZ, lastPx, lastPy, lastPz;
  std::vector<int> q;
  std::vector<std::vector<int>> hitIdx, hitType;

  void add(const lst::Seed& seed) {
    const auto add_to = [](auto& x, auto& y, auto& z, const lst::Vector3<float>& vector) {
      x.push_back(vector.x);
      y.push_back(vector.y);
      z.push_back(vector.z);
    };
    add_to(px, py, pz, seed.momentum);
    add_to(lastX, lastY, lastZ, seed.last_position);
    add_to(lastPx, lastPy, lastPz, seed.last_momentum);
    dxy.push_back(seed.dxy);
    dz.push_back(seed.dz);
    ptErr.push_back(seed.pt_error);
    etaErr.push_back(seed.eta_error);
    q.push_back(seed.charge);
    hitIdx.emplace_back();
    hitType.emplace_back();
    for (const lst::SeedHit& hit : std::span(seed.hits).first(seed.hit_count)) {
      hitIdx.back().push_back(hit.index);
      hitType.back().push_back(hit.is_outer ? lst::SeedColumns::outer_hit_type : 0);
    }
  }
};

}  // namespace

int main() try {
  const lst::TrackFinder finder(lst::Geometry::builtin());
  const driftline::sim::LstSimulation simulation(finder.geometry(), {});

  lst::Result result;
  for (std::size_t number = 0; number < 3; ++number) {
    const lst::Event event = simulation.event(number).event;
    Branches see;
    for (const lst::Seed& seed : event.seeds) see.add(seed);

    const lst::EventView hits{.sensor = event.sensor, .x = event.x, .y = event.y, .z = event.z};
    const lst::SeedColumns seeds{.momentum = {see.px, see.py, see.pz},
                                 .dxy = see.dxy,
                                 .dz = see.dz,
                                 .pt_error = see.ptErr,
                                 .eta_error = see.etaErr,
                                 .last_position = {see.lastX, see.lastY, see.lastZ},
                                 .last_momentum = {see.lastPx, see.lastPy, see.lastPz},
                                 .charge = see.q,
                                 .hit_indices = see.hitIdx,
                                 .hit_types = see.hitType};
    finder.find_with_seeds(result, hits, seeds);
    std::cout << std::format("event {}: {} candidates, of which {} are pT5\n", number, result.candidates.size(),
                             result.summary.candidates.front());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
