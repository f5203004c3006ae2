#include <algorithm>
#include <format>

#include "driftline/error.hpp"
#include "lst/job.hpp"

namespace driftline::lst {
namespace {

void require_consistent_columns(const EventView& event) {
  const std::size_t count = event.sensor.size();
  if (event.x.size() != count || event.y.size() != count || event.z.size() != count) {
    throw InputError(std::format("the hits' columns differ in length: detId {}, x {}, y {}, z {}", count,
                                 event.x.size(), event.y.size(), event.z.size()));
  }
  if (count > max_hits) throw InputError(std::format("{} hits are over the limit of {}", count, max_hits));
}

void require_finite(const EventView& event) {
  const auto is_far = [&](std::size_t hit) { return is_astray({event.x[hit], event.y[hit], event.z[hit]}); };
  int astray = 0;  // Counting, unlike searching, is vectorised.
  for (std::size_t hit = 0; hit < event.x.size(); ++hit) astray += is_far(hit) ? 1 : 0;
  if (astray == 0) return;
  for (std::size_t hit = 0; hit < event.x.size(); ++hit) {
    if (!is_far(hit)) continue;
    throw InputError(std::format("outer hit {} is at ({}, {}, {}), which is NaN or not within 1 km", hit, event.x[hit],
                                 event.y[hit], event.z[hit]));
  }
}

/// A sensor's hits usually follow each other, and then one look-up serves them all.
void find_runs(const EventWork& job, std::vector<HitRun>& runs) {
  const std::span<const std::uint32_t> sensor = job.event.sensor;
  runs.resize(sensor.size() + 1);
  std::size_t count = sensor.empty() ? 0 : 1;
  runs[0].first = 0;
  for (std::int32_t hit = 1; hit < std::ssize(sensor); ++hit) {
    runs[count].first = hit;
    count += sensor[hit] != sensor[hit - 1] ? 1 : 0;
  }
  runs[count].first = static_cast<std::int32_t>(sensor.size());
  for (std::size_t run = 0; run < count; ++run) {
    const std::int32_t first = runs[run].first;
    runs[run] = {job.setup.slots.find(sensor[first]), first, runs[run + 1].first - first};
    if (runs[run].slot >= 0) continue;
    throw InputError(
        std::format("outer hit {} has the detId {}, which is no sensor of this geometry", first, sensor[first]));
  }
  runs.resize(count);
}

}  // namespace

/// Within a sensor they keep the input's order, so whatever chooses among them must break ties by position.
void group_hits(const EventWork& job) {
  const EventView& event = job.event;
  Workspace& work = job.work;
  require_consistent_columns(event);
  require_finite(event);
  find_runs(job, work.hit_runs);
  const std::size_t slots = 2 * job.setup.frames.size();
  work.hits_in_slot.count(slots, work.hit_runs, &HitRun::slot, &HitRun::count);

  LocalHits& hits = work.hits;
  hits.across.resize(event.sensor.size() + LocalHits::slack);
  hits.along.resize(hits.across.size());
  hits.index.resize(hits.across.size());
  std::vector<std::int32_t> filled(slots);
  for (const HitRun& run : work.hit_runs) {
    const Range room = work.hits_in_slot[run.slot];
    if (room.size() > max_hits_per_sensor) {
      throw InputError(std::format("the sensor {} has {} hits, over the limit of {}", event.sensor[run.first],
                                   room.size(), max_hits_per_sensor));
    }
    const ModuleFrame frame = job.setup.frames[run.slot / 2];
    std::int32_t place = room.first + filled[run.slot];
    filled[run.slot] += run.count;
    for (std::int32_t hit = run.first; hit < run.first + run.count; ++hit, ++place) {
      const Vector3<float> offset = Vector3<float>{event.x[hit], event.y[hit], event.z[hit]} - frame.centre;
      hits.across[place] = dot(offset, frame.across);
      hits.along[place] = dot(offset, frame.along);
      hits.index[place] = hit;
    }
  }
}

}  // namespace driftline::lst
