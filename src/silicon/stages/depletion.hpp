#pragma once

#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct SumDepletion {
  DetectorView detector;
  EventColumns event;
  Column<TrackId, const Candidate> tracks;
  Column<VolumeId, DepletionSums> sums;

  DRIFTLINE_RULE void operator()(TrackId id) const {
    const Candidate& track = tracks[id];
    if (!track.is_firm) return;
    for (int place = 0; place < track.hits.count; ++place) {
      const Hit<float>& hit = event.hits[track.hits.ids[place]];
      const ModuleId module{truncate_to_int(hit.module)};
      const DepletionSums own = depletion_of(hit, detector.sensors[module], direction_at(event, track, place));
      DepletionSums& sum = sums[VolumeId{detector.modules[module].volume}];
      gpu::atomic_add(sum.squares, own.squares);
      gpu::atomic_add(sum.products, own.products);
    }
  }
};

struct ScaleSensor {
  DetectorView detector;
  Column<VolumeId, const DepletionSums> sums;
  Column<ModuleId, Sensor<float>> sensors;

  DRIFTLINE_RULE void operator()(ModuleId module) const {
    sensors[module] = scaled(detector.sensors[module], sums[VolumeId{detector.modules[module].volume}].factor());
  }
};

/// Without tracks, that leaves the clusters' shapes unused.
template <class Runner>
void measure_depletion(Runner& run, const DetectorView& detector, Reconstruction& state) {
  const auto sums = run.template zeros<DepletionSums>(detector.volumes);
  run.accumulate(state.tracks.rows, SumDepletion{detector, state.event, state.tracks.read_only(), sums});
  const auto sensors = run.template column<Sensor<float>>(detector.sensors.rows);
  run.for_each(sensors.rows, ScaleSensor{detector, sums.read_only(), sensors});
  state.event.sensors = sensors.read_only();
}

}  // namespace driftline::silicon
