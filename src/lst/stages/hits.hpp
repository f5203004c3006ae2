#pragma once

#include "lst/rules/hit.hpp"
#include "lst/stages/stage.hpp"

namespace driftline::lst {

struct FindSensors {
  EventColumns event;
  Refusal refusal;

  DRIFTLINE_RULE void operator()(HitId hit) const {
    event.sensor_of[hit] = {event.sensors.find(event.sensor_ids[hit])};
    if (!event.sensor_of[hit].exists()) refusal.raise();
  }
};

struct LocateHits {
  EventColumns event;
  Refusal refusal;

  DRIFTLINE_RULE void operator()(LocalHitId hit) const {
    const SensorId sensor = event.sensor_of[event.input_hit[hit]];
    if (event.hits_in[sensor].size() > max_hits_per_sensor) refusal.raise();
    locate(hit, sensor);
  }

  DRIFTLINE_RULE void locate(LocalHitId hit, SensorId sensor) const {
    const ModuleFrame<float>& frame = event.frames[module_of(sensor)];
    const LocalPosition<float> position = local_position_of(event.position_of(event.input_hit[hit]), frame);
    const bool is_left_out = is_too_wide(event, event.input_hit[hit]);
    if (is_left_out) gpu::atomic_add(event.counts().wide_clusters, 1);
    event.across[hit] = is_left_out ? out_of_reach(sensor) : position.across;
    event.along[hit] = position.along;
    const Placement placement = placement_of(position, sensor, frame, event.settings.alignment);
    if (placement == Placement::on_sensor) return;
    if (placement == Placement::far_off) refusal.raise();
    gpu::atomic_add(event.counts().hits_off_sensor, 1);
    if (placement == Placement::on_other_sensor) gpu::atomic_add(event.counts().hits_on_other_sensor, 1);
  }
};

/// Groups the hits by sensor, and puts them into their module's axes.
struct GroupHits {
  static constexpr std::string_view name = "hits";

  template <class Runner>
    requires requires(Runner& run, EventColumns& event) { run.group_by_runs(event); }
  void operator()(Runner& run, EventColumns& event) const {
    run.group_by_runs(event);
  }

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Refusal refusal = run.refusal();
    const Rows<HitId> hits = event.x.rows;
    const auto sensor_of = event.sensor_of = run.template column<SensorId>(hits);
    run.for_each(hits, FindSensors{event, refusal});

    const auto grouped = run.template group<HitId, LocalHitId>(
        Rows<SensorId>{2 * event.frames.rows.bound}, hits,
        [=] DRIFTLINE_HOST_DEVICE(HitId hit, GroupSink<Runner, SensorId, HitId> & sink) {
          sink.add(sensor_of[hit], hit);
        });
    event.hits_in = grouped.ranges;
    event.input_hit = grouped.items;
    event.across = run.template column<float>(grouped.items.rows);
    event.along = run.template column<float>(grouped.items.rows);
    run.accumulate(grouped.items.rows, LocateHits{event, refusal});
  }
};

}  // namespace driftline::lst
