#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "drive.hpp"

namespace driftline::drive {

/// The same event twice. The second pass forecasts its sizes from the first, as every later event of a job does.
bool find_tracks(const std::string& pileup, const std::string& cleaning) {
  const bool jets = pileup == "jets";
  const lst::Geometry geometry = lst::Geometry::builtin();
  const sim::LstSimulation simulation(geometry, {.workload = jets ? sim::Workload::jets : sim::Workload::collisions,
                                                 .pileup = jets ? 0 : std::stof(pileup)});
  const lst::Event event = simulation.event(0).event;
  const lst::Settings settings{.cleaning = cleaning == "cms-2025" ? lst::Cleaning::cms_2025 : lst::Cleaning::standard};
  const lst::Result expected =
      lst::TrackFinder(geometry, settings, lst::Networks::shipped(), on_cpu).find(event.view());

  const lst::TrackFinder finder(geometry, settings, lst::Networks::shipped(), on_gpu);
  bool equal = true;
  for (const char* pass : {"first", "forecast"}) {
    lst::Result result;
    count_as(pass, [&] { result = finder.find(event.view()); });
    equal &= report(pass, result.candidates == expected.candidates, "hits", event.x.size(), "candidates",
                    result.candidates.size());
  }
  return equal;
}

}  // namespace driftline::drive
