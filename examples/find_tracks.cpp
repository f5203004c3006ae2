// The track finder inside another program, fed by the toy simulation.
#include <format>
#include <iostream>

#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tracker/simulation.hpp"

int main() try {
  namespace lst = driftline::lst;
  const lst::TrackFinder finder(lst::Geometry::builtin(), {.min_pt = 0.6F});

  // An EventView borrows columns that you already have.
  const lst::Event event = driftline::sim::LstSimulation(finder.geometry(), {}).event(0).event;

  for (const lst::Candidate& track : finder.find(event.view()).candidates) {
    std::cout << std::format("{}: pt {:.2f} GeV, eta {:.2f}, {} modules\n", name_of(track.type), track.pt, track.eta,
                             track.modules.size());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
