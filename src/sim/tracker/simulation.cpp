#include "driftline/sim/tracker/simulation.hpp"

#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "sim/event_loop.hpp"
#include "sim/tracker/generator.hpp"
#include "sim/tracker/seeding.hpp"
#include "sim/tracker/transport.hpp"

namespace driftline::sim {
namespace {

constexpr float weakest_field = 0.1F;

LstSettings checked(LstSettings settings, const std::optional<lst::FieldMap>& field_map) {
  if (field_map) settings.field = field_map->at(0, 0).bz;
  for (const Setting& setting : describe(settings)) setting.check();
  if (std::abs(settings.field) < weakest_field)
    throw InputError(
        std::format("the setting field must be at least {} T either way, not {}", weakest_field, settings.field));
  return settings;
}

}  // namespace

Workload workload_named(std::string_view name) {
  if (name == "muons") return Workload::muons;
  if (name == "displaced") return Workload::displaced;
  if (name == "jets") return Workload::jets;
  if (name == "collisions" || name == "pileup" || name == "pile-up" || name == "ttbar") return Workload::collisions;
  throw InputError(std::format("there is no workload '{}': choose muons, displaced, jets or pileup", name));
}

std::vector<Setting> describe(LstSettings& settings) {
  return {
      {settings.seed, {"seed", "", 0, UINT32_MAX, "", "The same seed gives the same events"}},
      {settings.events, {"events", "", 1, 1e9, "", "How many events to make"}},
      {settings.pileup,
       {"pileup", "", -1, 1000, "", "Mean further collisions; if negative, 200 for collisions, else 0"}},
      {settings.field, {"field", "", -20, 20, "T", "The uniform field along +z, of at least 0.1 either way"}},
      {settings.material, {"material", "", 0, 3, "", "Scales scattering, energy loss and interactions"}},
      {settings.inefficiency, {"inefficiency", "", 0, 1, "", "The chance that a sensor misses a particle"}},
      {settings.background, {"background", "", 0, 5, "", "Scales the soft electrons, whose hits have no truth"}},
      {settings.misalignment, {"misalignment", "", 0, 0.1, "cm", "Each module is out of place by this much per axis"}},
      {settings.dead_modules, {"dead_modules", "", 0, 1, "", "The share of modules that give no hits"}},
      {settings.elastic, {"elastic", "", 0, 100, "", "Scales the elastic scattering of hadrons"}},
  };
}

struct LstSimulation::Setup {
  LstSettings settings;
  tracker::SensorGrid sensors;
  std::optional<lst::FieldMap> field_map;
};

LstSimulation::LstSimulation(const lst::Geometry& geometry, const LstSettings& settings,
                             const std::optional<lst::FieldMap>& field_map)
    : setup_(std::make_shared<const Setup>(
          Setup{checked(settings, field_map), tracker::SensorGrid(geometry, settings), field_map})) {}

truth::LabelledEvent LstSimulation::event(std::size_t number) const {
  const auto& [settings, sensors, field_map] = *setup_;
  Random random{settings.seed, number};
  tracker::Traces traces = tracker::transport(tracker::generate(settings, random), sensors, settings,
                                              field_map ? &*field_map : nullptr, random);

  truth::LabelledEvent result;
  result.event.id = {1, 1, number + 1};
  result.event.seeds = tracker::find_seeds(traces.pixel_hits, settings.field, random);
  tracker::read_out(sensors, std::move(traces.deposits), result);
  result.truth.particles = std::move(traces.particles);
  truth::HitParticles& pixel_truth = result.truth.pixel_hits;
  for (const tracker::PixelHit& hit : traces.pixel_hits) {
    const auto [x, y, z] = hit.position.rounded();
    result.event.pixel_x.push_back(x);
    result.event.pixel_y.push_back(y);
    result.event.pixel_z.push_back(z);
    pixel_truth.particles.push_back(hit.particle);
    pixel_truth.offsets.push_back(static_cast<std::int32_t>(pixel_truth.particles.size()));
  }
  return result;
}

void LstSimulation::for_each_event(const std::function<void(truth::LabelledEvent)>& take, int threads,
                                   const Progress& progress) const {
  make_events(*this, setup_->settings.events, take, threads, progress);
}

}  // namespace driftline::sim
