#include "sim/silicon/transport.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "sim/silicon/weights.hpp"

namespace driftline::sim::silicon_toy {
namespace {

using tracker::Traveller;

/// The physics, which both toy trackers share, is in cm.
constexpr double mm_per_cm = 10;
// TrackML's acceptance.
constexpr double least_pt = 0.15;
constexpr double largest_eta = 4;
/// A module is not infinitely wide, so a grazing track sees only so much of it.
constexpr double least_material_incidence = 0.1;
constexpr int most_crossings = 100;

class Transport {
 public:
  Transport(const silicon::Geometry& geometry, const tracker::SensorGrid& grid, const SiliconSettings& settings,
            Random& random)
      : geometry_(&geometry), grid_(&grid), settings_(settings), random_(&random) {}

  Traces run(std::span<const Traveller> generated) && {
    int collision = -1;
    std::uint64_t id = 0;
    for (const Traveller& primary : generated) {
      if (primary.momentum.transverse() < least_pt || std::abs(primary.momentum.eta()) > largest_eta) continue;
      if (std::exchange(collision, primary.collision) != primary.collision)
        id = static_cast<std::uint64_t>(primary.collision + 1) << 52;
      id += std::uint64_t{1} << 36;
      follow_family(primary, id);
    }
    return std::move(traces_);
  }

 private:
  void follow_family(const Traveller& primary, std::uint64_t id) {
    std::vector<Traveller> parents{primary};
    for (std::uint64_t generation = 0; !parents.empty(); ++generation) {
      std::uint64_t member_id = id | generation << 24;
      for (const Traveller& particle : parents) {
        const std::size_t first = traces_.clusters.size();
        follow(particle, member_id);
        if (particle.charge == 0) continue;
        const std::span<Cluster> clusters = std::span(traces_.clusters).subspan(first);
        if (generation == 0) weigh(clusters, particle.momentum.transverse());
        traces_.particles.push_back({member_id++, particle.charge * particle.species.pdg_id, particle.charge,
                                     (mm_per_cm * particle.position).rounded(), particle.momentum.rounded(),
                                     static_cast<std::uint32_t>(clusters.size())});
      }
      parents = std::exchange(products_, {});
    }
  }

  void follow(Traveller particle, std::uint64_t id) {
    double angle_left = tracker::full_turn / 2;
    for (int count = 0; count < most_crossings; ++count) {
      const tracker::Helix helix(particle.position, particle.momentum, particle.charge, settings_.field);
      const double turn_rate = std::abs(helix.turn_rate());
      const auto crossing = grid_->next_crossing(helix, turn_rate == 0 ? HUGE_VAL : angle_left / turn_rate);
      if (!crossing) return;
      const Vector direction = helix.direction(crossing->path);
      angle_left -= turn_rate * crossing->path;
      particle.position = helix.position(crossing->path);
      particle.momentum = particle.momentum.norm() * direction;

      const silicon::Module& module = geometry_->modules()[crossing->plane];
      if (!covers(module, mm_per_cm * particle.position)) continue;
      if (particle.charge != 0 && !random_->chance(settings_.inefficiency)) {
        traces_.clusters.push_back(cluster_at(*geometry_, crossing->plane, mm_per_cm * particle.position, direction));
        traces_.clusters.back().particle_id = id;
      }
      const double incidence = std::abs(dot(direction, (*grid_)[crossing->plane].normal));
      const double thickness = settings_.material * module.material / std::max(least_material_incidence, incidence);
      if (!tracker::pass_through(particle, thickness, products_, *random_)) return;
    }
  }

  const silicon::Geometry* geometry_;
  const tracker::SensorGrid* grid_;
  SiliconSettings settings_;
  Random* random_;
  std::vector<Traveller> products_;
  Traces traces_;
};

}  // namespace

tracker::SensorGrid grid_of(const silicon::Geometry& geometry) {
  std::vector<tracker::SensorPlane> planes;
  for (const silicon::Module& module : geometry.modules()) {
    if (module.pitch_u == 0 || module.pitch_v == 0)
      throw InputError(std::format("{}: module {} of volume {}, layer {} has no pitch, which the simulation needs",
                                   geometry.name(), module.module_id, module.volume_id, module.layer_id));
    const Vector u = Vector::from(module.u);
    const Vector v = Vector::from(module.v);
    planes.push_back({1 / mm_per_cm * Vector::from(module.centre),
                      cross(u, v).unit(),
                      u,
                      v,
                      2 * std::max(module.min_half_u, module.max_half_u) / mm_per_cm,
                      2 * module.half_v / mm_per_cm,
                      {},
                      {},
                      false});
  }
  return tracker::SensorGrid(std::move(planes));
}

Traces transport(std::span<const Traveller> generated, const silicon::Geometry& geometry,
                 const tracker::SensorGrid& grid, const SiliconSettings& settings, Random& random) {
  return Transport(geometry, grid, settings, random).run(generated);
}

}  // namespace driftline::sim::silicon_toy
