#include <algorithm>
#include <format>
#include <tuple>

#include "driftline/error.hpp"
#include "lst/job.hpp"

namespace driftline::lst {
namespace {

constexpr float furthest_hit = 1e5;

void require_consistent_columns(const EventView& event) {
  const std::size_t count = event.sensor.size();
  if (event.x.size() != count || event.y.size() != count || event.z.size() != count) {
    throw InputError(std::format("the hits' columns differ in length: detId {}, x {}, y {}, z {}", count, event.x.size(), event.y.size(), event.z.size()));
  }
  if (count > max_hits) throw InputError(std::format("{} hits are over the limit of {}", count, max_hits));
}

}  // namespace

/// By sensor and then across the strips. Everything after inherits this order, whatever that of the input.
void sort_hits(const Job& job) {
  const EventView& event = job.event;
  Workspace& work = job.work;
  require_consistent_columns(event);
  work.hit_slots.resize(event.sensor.size());
  for (std::size_t hit = 0; hit < event.sensor.size(); ++hit) {
    work.hit_slots[hit] = job.setup.slots.find(event.sensor[hit]);
    if (work.hit_slots[hit] < 0) {
      throw InputError(std::format("outer hit {} has the detId {}, which is no sensor of this geometry", hit, event.sensor[hit]));
    }
    if (magnitude(event.x[hit]) + magnitude(event.y[hit]) + magnitude(event.z[hit]) < furthest_hit) continue;
    throw InputError(std::format("outer hit {} is at ({}, {}, {}), which is NaN or not within 1 km", hit, event.x[hit], event.y[hit], event.z[hit]));
  }
  const std::size_t slots = 2 * job.setup.frames.size();
  work.hits_in_slot.count(slots, work.hit_slots, std::identity{});

  work.hits.resize(event.sensor.size());
  std::vector<std::int32_t> filled(slots);
  for (std::int32_t hit = 0; hit < std::ssize(event.sensor); ++hit) {
    const std::int32_t slot = work.hit_slots[hit];
    const ModuleFrame& frame = job.setup.frames[slot / 2];
    const Vector3<float> offset = Vector3<float>{event.x[hit], event.y[hit], event.z[hit]} - frame.centre;
    work.hits[work.hits_in_slot[slot].first + filled[slot]++] = {dot(offset, frame.across), dot(offset, frame.along), hit};
  }

  const auto comes_before = [&](const LocalHit& a, const LocalHit& b) {
    if (a.across != b.across) return a.across < b.across;
    const auto rest = [&](std::int32_t hit) { return std::tuple(event.x[hit], event.y[hit], event.z[hit], hit); };
    return rest(a.index) < rest(b.index);
  };
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const Range range = work.hits_in_slot[slot];
    if (range.end - range.first > 1) std::sort(work.hits.begin() + range.first, work.hits.begin() + range.end, comes_before);
  }
}

}  // namespace driftline::lst
