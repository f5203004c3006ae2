#include "core/bisect.hpp"
#include "lst/gpu/work.hpp"

namespace driftline::lst::on_gpu {
namespace {

struct SlottedHit {
  std::int32_t slot;
  std::int32_t index;
  float order;  ///< An anchor's place across the strips.
};

}  // namespace

/// Within a sensor they are put in the order of their mini-doublets, which then need no sorting.
void group_hits(Work& work, const EventView& event) {
  gpu::Pass& pass = work.pass;
  const Span<const std::uint32_t> ids = pass.queue.upload(event.sensor);
  work.scene.x = pass.queue.upload(event.x).view();
  work.scene.y = pass.queue.upload(event.y).view();
  work.scene.z = pass.queue.upload(event.z).view();
  const EventColumns scene = work.scene;
  const Span<const SensorSlot> sensors = work.tables.sensors;
  const Span<gpu::Status> status = pass.status;

  const auto slots = gpu::group_by_key<SlottedHit>(
      pass, sensors.size(), {ids.size()}, [=] DRIFTLINE_HOST_DEVICE(int hit, const gpu::GroupSink<SlottedHit>& sink) {
        const int place = bisect(0, sensors.size(), [&](int other) { return sensors[other].id < ids[hit]; });
        if (place == sensors.size() || sensors[place].id != ids[hit] || is_astray(scene.position_of(hit))) {
          status[0].stop(gpu::Outcome::refused);
          return;
        }
        const int slot = sensors[place].slot;
        const ModuleFrame& frame = scene.frames[slot / 2];
        sink.add(slot, {slot, hit, slot % 2 == 0 ? dot(scene.position_of(hit) - frame.centre, frame.across) : 0});
      });

  const auto across = pass.queue.allocate<float>(ids.size());
  const auto along = pass.queue.allocate<float>(ids.size());
  const auto index = pass.queue.allocate<std::int32_t>(ids.size());
  pass.for_each(slots.count, [=] DRIFTLINE_HOST_DEVICE(int unsorted) {
    const SlottedHit hit = slots[unsorted];
    const Span<const SlottedHit> all = slots.of(hit.slot);
    if (all.size() > max_hits_per_sensor) {
      status[0].stop(gpu::Outcome::refused);
      return;
    }
    int place = slots.first_of(hit.slot);
    for (const SlottedHit& other : all.view()) {
      if (other.order != hit.order ? other.order < hit.order : scene.precedes(other.index, hit.index)) ++place;
    }
    const ModuleFrame& frame = scene.frames[hit.slot / 2];
    const Vector3<float> offset = scene.position_of(hit.index) - frame.centre;
    across[place] = dot(offset, frame.across);
    along[place] = dot(offset, frame.along);
    index[place] = hit.index;
  });
  work.scene.across = across.view();
  work.scene.along = along.view();
  work.scene.hit_index = index.view();
  work.scene.hits_in_slot = {slots.starts.view()};
}

}  // namespace driftline::lst::on_gpu
