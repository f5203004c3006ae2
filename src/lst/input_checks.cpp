#include "lst/input_checks.hpp"

#include <cmath>
#include <format>
#include <vector>

#include "driftline/error.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/seed.hpp"

namespace driftline::lst {
namespace {

void require_sound_hits(const EventView& event, const DetectorView& detector) {
  std::vector<int> counts(2 * detector.frames.all().size());
  for (std::size_t hit = 0; hit < event.sensor.size(); ++hit) {
    if (is_astray({event.x[hit], event.y[hit], event.z[hit]})) {
      throw InputError(std::format("outer hit {} is at ({}, {}, {}), which is NaN or not within 1 km", hit,
                                   event.x[hit], event.y[hit], event.z[hit]));
    }
    const SensorId sensor{detector.sensors.find(event.sensor[hit])};
    if (!sensor.exists()) {
      throw InputError(
          std::format("outer hit {} has the detId {}, which is no sensor of this geometry", hit, event.sensor[hit]));
    }
    ++counts[sensor.value];
  }
  for (const std::uint32_t id : event.sensor) {
    if (const int count = counts[detector.sensors.find(id)]; count > max_hits_per_sensor)
      throw InputError(std::format("the sensor {} has {} hits, over the limit of {}", id, count, max_hits_per_sensor));
  }
}

void require_sound_seed(const Seed& seed, std::size_t index) {
  const auto refuse = [&](std::string_view cause) { throw InputError(std::format("seed {} {}", index, cause)); };
  for (const float number : numbers_of(seed)) {
    if (!is_sound(number))
      refuse(std::isnan(number) ? "has a parameter that is NaN" : std::format("has a parameter of {}", number));
  }
  if (!has_sound_hit_count(seed)) refuse(std::format("has {} hits", seed.hit_count));
}

}  // namespace

void require_sound_sizes(const EventView& event) {
  const std::size_t count = event.sensor.size();
  if (event.x.size() != count || event.y.size() != count || event.z.size() != count) {
    throw InputError(std::format("the hits' columns differ in length: detId {}, x {}, y {}, z {}", count,
                                 event.x.size(), event.y.size(), event.z.size()));
  }
  if (count > max_hits) throw InputError(std::format("{} hits are over the limit of {}", count, max_hits));
  if (event.seeds.size() > max_seeds)
    throw InputError(std::format("{} seeds are over the limit of {}", event.seeds.size(), max_seeds));
}

void require_sound_values(const EventView& event, const DetectorView& detector) {
  require_sound_hits(event, detector);
  for (std::size_t index = 0; index < event.seeds.size(); ++index) {
    if (is_of_a_used_iteration(event.seeds[index])) require_sound_seed(event.seeds[index], index);
  }
}

}  // namespace driftline::lst
