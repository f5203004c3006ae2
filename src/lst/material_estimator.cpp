#include "driftline/lst/material_estimator.hpp"

#include <map>
#include <utility>

#include "lst/implementation.hpp"
#include "lst/rules/tracks.hpp"
#include "tracking/fit/material_estimate.hpp"

namespace driftline::lst {
namespace {

constexpr float region_width = 0.2F;  // Tuned, in eta. The bins of PixelMaterial<float> divide it.

/// A layer, and a bin of |eta|.
using RegionName = std::pair<int, int>;

RegionName region_of(int layer, float eta) { return {layer, truncate_to_int(magnitude(eta) / region_width)}; }
float edge_of(int bin) { return to_float(bin) / (1 / region_width); }

/// Only the truth shows how much a track has scattered up to its first hit. Two points give its place and direction.
void start_at(const Helix<float>& birth, const DetectorView& detector, SampleTrack& track) {
  constexpr float variance = 1e-10F;  // Margins: in cm^2, so that the direction is far better than any scattering,
  constexpr float baseline = 0.3F;    // and in cm, short beside the way to the first hit.
  int gap_region = track.points[0].thickness_region;
  for (const Helix<float>& there : {birth.after(baseline), birth}) {
    const Vector3<float> across{-there.direction.y, there.direction.x, 0};
    track.points.insert(track.points.begin(),
                        {{there.position, across, {0, 0, 1}, 0, variance, variance, unknown_slope},
                         detector.field.at(there.position),
                         -1,
                         std::exchange(gap_region, -1)});
    ++track.seed_hits;
    ++track.middle;
  }
}

}  // namespace

struct MaterialEstimator::State {
  TrackFinder finder;
  std::map<RegionName, int> places;
  std::vector<SampleTrack> tracks;

  int place_of(const RegionName& name) { return places.emplace(name, places.size()).first->second; }
};

MaterialEstimator::MaterialEstimator(TrackFinder finder) : state_(std::make_unique<State>(std::move(finder))) {
  for (const Module& module : state_->finder.geometry().modules())
    state_->place_of(region_of(module.layer, seen_from_origin(module.centre).eta));
}

MaterialEstimator::MaterialEstimator(MaterialEstimator&&) noexcept = default;
MaterialEstimator& MaterialEstimator::operator=(MaterialEstimator&&) noexcept = default;
MaterialEstimator::~MaterialEstimator() = default;

std::size_t MaterialEstimator::tracks() const { return state_->tracks.size(); }

void MaterialEstimator::add(const EventView& event, const Candidate& candidate, const Vector3<float>& vertex,
                            const Vector3<float>& momentum) {
  constexpr float stiffest = 5;           // Tuned, in GeV: beyond it the hits' errors hide the scattering.
  constexpr float largest_flight = 0.1F;  // Margin, in cm: it has crossed all that a prompt particle does.
  if (tracks() == max_tracks || candidate.pt > stiffest || candidate.kink_radius > 0 ||
      std::ssize(candidate.modules) < max_chain_length)
    return;
  const Setup& setup = state_->finder.implementation_->setup;
  EventColumns columns{setup.detector};
  take_input(columns, event);
  std::vector<HitOnTrack> hits;
  for (const ModuleHits& module : candidate.modules) {
    const SensorId sensor{columns.sensors.find(event.sensor[std::max(module.hits[0], module.hits[1])])};
    hits.push_back({{module_of(sensor), {HitId{module.hits[0]}, HitId{module.hits[1]}}}});
  }
  const TrackMeasurements own = measurements_of(
      columns, candidate.seed < 0 ? PixelHits{} : pixel_hits_of(columns, event.seeds[candidate.seed]), hits);
  const auto [count, seed_hits] = own.shape();
  SampleTrack track{.seed_hits = seed_hits, .middle = middle_of(own, count)};
  if (track.middle < 0) return;
  const auto pixel_region = [&](int layer) { return state_->place_of(region_of(layer, eta_of(cot_of(own.pixels)))); };
  for (int index = 0; index < count; ++index) {
    int region = 0;
    if (index < seed_hits) {
      region = pixel_region(index + 1 == seed_hits ? last_pixel_layer : inner_pixel_layers);
    } else {
      const Module& module = setup.geometry.modules()[hits[index - seed_hits].module.value];
      region = state_->place_of(region_of(module.layer, seen_from_origin(module.centre).eta));
    }
    track.points.push_back({own[index], own.surroundings(index).field, region, region});
  }
  if (seed_hits > 0) {
    const Vector3<float>& first = own.pixels.positions[0];
    track.points[0].thickness_region =
        pixel_region(is_in_pixel_barrel(first, columns.settings) ? first_pixel_barrel : first_pixel_disk);
    if (transverse(vertex - event.beam_spot) < largest_flight)
      start_at(helix_of<float>(values_in({.charge = candidate.charge}), vertex, momentum, columns), columns, track);
  }
  state_->tracks.push_back(std::move(track));
}

Material MaterialEstimator::estimate() const {
  const TrackFinder::Implementation& finder = *state_->finder.implementation_;
  std::vector<RegionMaterial> amounts(state_->places.size());
  for (const auto& [name, place] : state_->places)
    amounts[place] = finder.setup.material.at(name.first, edge_of(name.second) + region_width / 2);
  amounts = estimate_material(state_->tracks, amounts, finder.setup.detector.model, finder.threads.all());
  std::vector<MaterialRegion> regions;
  for (const auto& [name, place] : state_->places)
    regions.push_back(
        {name.first, edge_of(name.second), edge_of(name.second + 1), amounts[place].thickness, amounts[place].gap});
  return Material(std::move(regions));
}

}  // namespace driftline::lst
