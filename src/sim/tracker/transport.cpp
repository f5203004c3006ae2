#include "sim/tracker/transport.hpp"

#include <algorithm>
#include <utility>

namespace driftline::sim::tracker {
namespace {

/// In radiation lengths, with a share of the supports and services.
constexpr double sensor_thickness = 0.016;
/// A layer is not infinitely wide, so a grazing track sees only so much of it.
constexpr double least_incidence = 0.1;
constexpr double least_truth_momentum = 0.02;
/// Curlers are dropped after this many turns, and anything after this many surfaces.
constexpr double most_turns = 2;
constexpr int most_crossings = 300;
/// In a field map a particle takes steps of at most this, in cm, and ends this far from the origin.
constexpr double longest_step = 2;
constexpr double world_size = 400;
/// Pixel modules overlap, so some tracks leave a second hit a little deeper in the layer.
constexpr double overlap_share = 0.22;
constexpr double overlap_depth = 0.2;
// Soft electrons per crossing of a sensor.
constexpr double delta_ray_chance = 0.02;
constexpr double stray_chance = 0.38;

class Transport {
 public:
  Transport(const SensorGrid& sensors, const LstSettings& settings, const lst::FieldMap* field_map, Random& random)
      : sensors_(&sensors), settings_(settings), field_map_(field_map), random_(&random) {}

  Traces run(std::span<const Traveller> particles) && {
    // Products go right after their parent, while the sensors near it are still in the cache.
    waiting_.assign(particles.rbegin(), particles.rend());
    while (!waiting_.empty()) {
      const Traveller particle = waiting_.back();
      waiting_.pop_back();
      follow(particle, record(particle));
    }
    return std::move(traces_);
  }

 private:
  std::int32_t record(const Traveller& particle) {
    const Vector& momentum = particle.momentum;
    if (particle.charge == 0 || momentum.norm() < least_truth_momentum) return no_truth;
    traces_.particles.push_back({.pt = static_cast<float>(momentum.transverse()),
                                 .eta = static_cast<float>(momentum.eta()),
                                 .phi = static_cast<float>(momentum.phi()),
                                 .charge = particle.charge,
                                 .pdg_id = particle.charge * particle.species.pdg_id,
                                 .collision = particle.collision,
                                 .bunch_crossing = 0,
                                 .vertex = particle.position.rounded()});
    return static_cast<std::int32_t>(traces_.particles.size() - 1);
  }

  void follow(Traveller particle, std::int32_t label) {
    double angle_left = most_turns * full_turn;
    double total_thickness = 0;
    const bool takes_steps = field_map_ != nullptr && particle.charge != 0;
    for (int crossing = 0; crossing < most_crossings;) {
      const Helix helix(particle.position, particle.momentum, particle.charge, field_at(particle.position).z);
      const double to_the_end = particle.charge == 0 ? HUGE_VAL : angle_left / std::abs(helix.turn_rate());
      const double reach = takes_steps ? std::min(to_the_end, longest_step) : to_the_end;
      const std::optional<InnerCrossing> inner = next_inner_crossing(helix);
      const auto outer = sensors_->next_crossing(helix, inner ? std::min(inner->path, reach) : reach);
      const auto advance = [&](double path) {
        angle_left -= std::abs(helix.turn_rate()) * path;
        const Vector rest = takes_steps ? rest_of_force(particle, helix, path) : Vector{};
        particle.position = helix.position(path);
        particle.momentum = particle.momentum.norm() * (helix.direction(path) + rest).unit();
      };
      const auto arrive = [&](double path, const Vector& normal, double thickness) {
        advance(path);
        const double crossed = settings_.material * thickness / incidence(particle, normal);
        total_thickness += crossed;
        return crossed;
      };
      double thickness = 0;
      if (outer) {
        thickness = arrive(outer->path, (*sensors_)[outer->plane].normal, sensor_thickness);
        if (particle.charge != 0) hit_sensor(particle, label, outer->plane);
      } else if (inner && inner->path < reach) {
        thickness = arrive(inner->path, inner->normal, inner->thickness);
        cross_pixels({particle.position, thickness, total_thickness, inner->layer, label}, particle, helix, *inner);
      } else if (reach < to_the_end && particle.position.norm() < world_size) {
        advance(reach);
        continue;
      } else {
        return;
      }
      ++crossing;
      scatter_elastically(particle, settings_.elastic * thickness, *random_);
      if (!pass_through(particle, thickness, waiting_, *random_)) return;
    }
  }

  [[nodiscard]] Vector field_at(const Vector& position) const {
    if (field_map_ == nullptr) return {0, 0, settings_.field};
    const double radius = std::max(position.transverse(), least_path);
    const lst::FieldPoint field = field_map_->at(static_cast<float>(radius), static_cast<float>(position.z));
    return {field.br * position.x / radius, field.br * position.y / radius, field.bz};
  }

  /// The turn of the direction, over one step, by the part of the field that the helix leaves out.
  [[nodiscard]] Vector rest_of_force(const Traveller& particle, const Helix& helix, double path) const {
    const Vector left_out = field_at(helix.position(path / 2)) - Vector{0, 0, field_at(particle.position).z};
    return particle.charge * gev_per_tesla_cm * path / particle.momentum.norm() *
           cross(helix.direction(path / 2), left_out);
  }

  static double incidence(const Traveller& particle, const Vector& normal) {
    return std::max(least_incidence, std::abs(dot(particle.momentum.unit(), normal)));
  }

  void cross_pixels(PixelHit hit, const Traveller& particle, const Helix& helix, const InnerCrossing& crossing) {
    if (hit.layer < 0 || hit.particle == no_truth) return;
    hit_pixels(hit, crossing.normal);
    hit.position = helix.position(crossing.path + overlap_depth / incidence(particle, crossing.normal));
    if (random_->chance(overlap_share)) hit_pixels(hit, crossing.normal);
  }

  void hit_pixels(PixelHit hit, const Vector& normal) {
    if (random_->chance(settings_.inefficiency)) return;
    const Vector error = pixel_resolution * Vector{random_->normal(), random_->normal(), random_->normal()};
    hit.position = hit.position + error - dot(error, normal) * normal;
    traces_.pixel_hits.push_back(hit);
  }

  void hit_sensor(const Traveller& particle, std::int32_t label, std::uint32_t plane) {
    if (!random_->chance(settings_.inefficiency))
      traces_.deposits.push_back(deposit_at(*sensors_, plane, particle.position, particle.momentum, label));
    if (label == no_truth) return;
    if (random_->chance(settings_.background * delta_ray_chance)) add_soft_electron(particle.position);
    // Strays stand for the debris of showers, which muons do not start. Tying them to hits gives them the same profile.
    if (particle.species == muon || !random_->chance(settings_.background * stray_chance)) return;
    const SensorPlane& sensor = (*sensors_)[plane];
    const double across = sensor.width * random_->uniform(-0.5, 0.5);
    const double along = sensor.length * random_->uniform(-0.5, 0.5);
    add_soft_electron(sensor.point(across, along) + random_->uniform(-0.5, 0.5) * sensor.normal);
  }

  void add_soft_electron(const Vector& position) {
    const double momentum = log_uniform(0.002, least_truth_momentum, *random_);
    waiting_.push_back({electron, -1, position, momentum * random_direction(*random_), 0});
  }

  const SensorGrid* sensors_;
  LstSettings settings_;
  const lst::FieldMap* field_map_;
  Random* random_;
  std::vector<Traveller> waiting_;
  Traces traces_;
};

}  // namespace

Traces transport(std::span<const Traveller> particles, const SensorGrid& sensors, const LstSettings& settings,
                 const lst::FieldMap* field_map, Random& random) {
  return Transport(sensors, settings, field_map, random).run(particles);
}

}  // namespace driftline::sim::tracker
