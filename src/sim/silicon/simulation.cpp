#include "driftline/sim/silicon/simulation.hpp"

#include <utility>

#include "sim/event_loop.hpp"
#include "sim/silicon/transport.hpp"
#include "sim/tracker/generator.hpp"

namespace driftline::sim {

std::vector<Setting> describe(SiliconSettings& settings) {
  return {
      {settings.seed, {"seed", "", 0, UINT32_MAX, "", "The same seed gives the same events"}},
      {settings.events, {"events", "", 1, 1e9, "", "How many events to make"}},
      {settings.pileup, {"pileup", "", 0, 1000, "", "Mean collisions beside the hard scatter"}},
      {settings.field, {"field", "", -20, 20, "T", "The uniform field along +z"}},
      {settings.material, {"material", "", 0, 3, "", "Scales scattering, energy loss and interactions"}},
      {settings.inefficiency, {"inefficiency", "", 0, 1, "", "The chance that a module misses a particle"}},
      {settings.noise, {"noise", "", 0, 20, "", "Mean noise hits on a module"}},
  };
}

struct SiliconSimulation::Setup {
  SiliconSettings settings;
  silicon::Geometry geometry;
  tracker::SensorGrid grid;
};

SiliconSimulation::SiliconSimulation(const SiliconSettings& settings, silicon::Geometry geometry) {
  SiliconSettings own = settings;
  for (const Setting& setting : describe(own)) setting.check();
  tracker::SensorGrid grid = silicon_toy::grid_of(geometry);
  setup_ = std::make_shared<const Setup>(Setup{own, std::move(geometry), std::move(grid)});
}

const silicon::Geometry& SiliconSimulation::geometry() const { return setup_->geometry; }

SiliconEvent SiliconSimulation::event(std::size_t number) const {
  const auto& [settings, geometry, grid] = *setup_;
  Random random{settings.seed, number};
  const std::vector<tracker::Traveller> generated =
      tracker::generate({.workload = Workload::collisions, .pileup = settings.pileup}, random);
  silicon_toy::Traces traces = silicon_toy::transport(generated, geometry, grid, settings, random);
  silicon_toy::add_noise(geometry, settings.noise, traces.clusters, random);

  SiliconEvent event;
  silicon_toy::read_out(geometry, std::move(traces.clusters), event);
  event.particles = std::move(traces.particles);
  return event;
}

void SiliconSimulation::for_each_event(const std::function<void(SiliconEvent)>& take, int threads,
                                       const Progress& progress) const {
  make_events(*this, setup_->settings.events, take, threads, progress);
}

}  // namespace driftline::sim
