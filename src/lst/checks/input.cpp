#include "lst/checks/input.hpp"

#include <cmath>
#include <format>
#include <vector>

#include "driftline/error.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/seed.hpp"

namespace driftline::lst {
namespace {

/// What is likely wrong with a hit that lies far from its sensor.
std::string_view likely_cause(const Vector3<float>& hit, const ModuleFrame<float>& frame) {
  const float scale = square_root(dot(hit, hit) / dot(frame.centre, frame.centre));
  const auto is_about = [&](float factor) { return scale > factor / 2 && scale < factor * 2; };
  if (is_about(10)) return "the hits seem to be in mm, and must be in cm";
  if (is_about(100)) return "the geometry seems to be in m, and must be in cm";
  if (is_about(0.1F)) return "the geometry seems to be in mm, and must be in cm";
  if (is_about(0.01F)) return "the hits seem to be in m, and must be in cm";
  return "check that the geometry (--geometry) is the events' own, and that all lengths are in cm";
}

void require_on_sensor(const EventView& event, std::size_t hit, SensorId sensor, const DetectorView& detector) {
  const Vector3<float> position{event.x[hit], event.y[hit], event.z[hit]};
  const ModuleFrame<float>& frame = detector.frames[module_of(sensor)];
  const LocalPosition local = local_position_of(position, frame);
  if (placement_of(local, sensor, frame, detector.settings.alignment) != Placement::far_off) return;
  throw InputError(std::format("outer hit {} lies {:.1f} cm from its sensor, detId {}; {}", hit,
                               distance_from(depth_of(sensor, frame), local, frame), event.sensor[hit],
                               likely_cause(position, frame)));
}

void require_sound_hits(const EventView& event, const DetectorView& detector) {
  constexpr float furthest = 1e5;  // In cm. Such a hit is far from its sensor too, but has a plainer fault.
  std::vector<int> counts(2 * detector.frames.all().size());
  for (std::size_t hit = 0; hit < event.sensor.size(); ++hit) {
    if (!(magnitude(event.x[hit]) + magnitude(event.y[hit]) + magnitude(event.z[hit]) < furthest)) {
      throw InputError(std::format("outer hit {} is at ({}, {}, {}), which is NaN or not within 1 km", hit,
                                   event.x[hit], event.y[hit], event.z[hit]));
    }
    const SensorId sensor{detector.sensors.find(event.sensor[hit])};
    if (!sensor.exists()) {
      throw InputError(std::format(
          "outer hit {} has the detId {}, which is no sensor of this geometry; give the events' own with --geometry",
          hit, event.sensor[hit]));
    }
    require_on_sensor(event, hit, sensor, detector);
    ++counts[sensor.value];
  }
  for (const std::uint32_t id : event.sensor) {
    if (const int count = counts[detector.sensors.find(id)]; count > max_hits_per_sensor)
      throw InputError(std::format("the sensor {} has {} hits, over the limit of {}", id, count, max_hits_per_sensor));
  }
}

void refuse_bad_seed(const Seed& seed, std::size_t index) {
  // The branches of a trackingNtuple, in the order of numbers_of().
  constexpr std::array branches{"see_stateTrajGlbPx",
                                "see_stateTrajGlbPy",
                                "see_stateTrajGlbPz",
                                "see_stateTrajGlbX",
                                "see_stateTrajGlbY",
                                "see_stateTrajGlbZ",
                                "see_px",
                                "see_py",
                                "see_pz",
                                "see_dxy",
                                "see_dz",
                                "see_ptErr",
                                "see_etaErr"};
  const auto refuse = [&](std::string_view cause) {
    throw InputError(std::format("seed {} {}; --skip-bad-seeds leaves such seeds out and counts them", index, cause));
  };
  for (std::size_t place = 0; const float number : numbers_of(seed)) {
    if (std::isnan(number)) refuse(std::format("has a parameter that is NaN, {}", branches[place]));
    if (!is_sound_number(number)) refuse(std::format("has a parameter of {}, {}", number, branches[place]));
    ++place;
  }
  refuse(std::format("has {} hits", seed.hit_count));
}

void require_equal_lengths(const SeedColumns& seeds) {
  const auto require = [&](std::string_view name, std::size_t length) {
    if (length != seeds.size())
      throw InputError(
          std::format("the seeds' columns differ in length: charge {}, {} {}", seeds.size(), name, length));
  };
  const auto require_each = [&](std::string_view name, const Vector3<std::span<const float>>& columns) {
    for (const auto& column : {columns.x, columns.y, columns.z}) require(name, column.size());
  };
  require_each("momentum", seeds.momentum);
  require("dxy", seeds.dxy.size());
  require("dz", seeds.dz.size());
  require("pt_error", seeds.pt_error.size());
  require("eta_error", seeds.eta_error.size());
  require_each("last_position", seeds.last_position);
  require_each("last_momentum", seeds.last_momentum);
  require("hit_indices", seeds.hit_indices.size());
  if (!seeds.hit_types.empty()) require("hit_types", seeds.hit_types.size());
  if (!seeds.iteration.empty()) require("iteration", seeds.iteration.size());
  for (std::size_t index = 0; index < seeds.hit_types.size(); ++index) {
    if (seeds.hit_types[index].size() == seeds.hit_indices[index].size()) continue;
    throw InputError(std::format("seed {} has {} hit_indices but {} hit_types", index, seeds.hit_indices[index].size(),
                                 seeds.hit_types[index].size()));
  }
}

}  // namespace

void require_sound_sizes(const EventInput& event) {
  const std::size_t count = event.sensor.size();
  if (event.x.size() != count || event.y.size() != count || event.z.size() != count) {
    throw InputError(std::format("the hits' columns differ in length: detId {}, x {}, y {}, z {}", count,
                                 event.x.size(), event.y.size(), event.z.size()));
  }
  const std::size_t pixels = event.pixel_x.size();
  if (event.pixel_y.size() != pixels || event.pixel_z.size() != pixels) {
    throw InputError(std::format("the pixel hits' columns differ in length: x {}, y {}, z {}", pixels,
                                 event.pixel_y.size(), event.pixel_z.size()));
  }
  if (pixels > max_pixel_hits)
    throw InputError(std::format("{} pixel hits are over the limit of {}", pixels, max_pixel_hits));
  constexpr float furthest_beam = 100;  // Margin, in cm.
  if (const auto [x, y, z] = event.beam_spot; !(magnitude(x) + magnitude(y) + magnitude(z) < furthest_beam))
    throw InputError(std::format("the beam spot is at ({}, {}, {}), which is NaN or not within 1 m", x, y, z));
  if (count > max_hits) throw InputError(std::format("{} hits are over the limit of {}", count, max_hits));
  if (event.seed_count() > max_seeds)
    throw InputError(std::format("{} seeds are over the limit of {}", event.seed_count(), max_seeds));
  if (event.seed_columns == nullptr) return;
  if (!event.seeds.empty()) throw InputError("the event has seeds of its own, beside those given as columns");
  require_equal_lengths(*event.seed_columns);
}

void require_sound_values(const EventInput& event, const DetectorView& detector) {
  require_sound_hits(event, detector);
  for (std::size_t index = 0; index < event.seed_count(); ++index) {
    const Seed seed = event.seed(index);
    if (!detector.settings.skip_bad_seeds && use_of(seed, detector.settings) == SeedUse::bad)
      refuse_bad_seed(seed, index);
  }
}

}  // namespace driftline::lst
