#pragma once

// The hits in their own order, and what their errors make of each layer's windows.

#include <utility>

#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct ReadHit {
  DetectorView detector;
  EventView input;
  Column<InputId, UnsortedHit> unsorted;
  Counts* counts;
  tracking::Refusal refusal;

  DRIFTLINE_RULE void operator()(InputId id) const {
    const std::uint32_t module = input.module[id.value];
    if (std::cmp_greater_equal(module, detector.modules.rows.bound)) {
      refusal.raise();
      return;
    }
    const ModuleRow& row = detector.modules[ModuleId::at(module)];
    const Hit<float> hit = hit_of(input, id, row);
    if (!is_sound(hit)) {
      refusal.raise();
      return;
    }
    if (!is_on_sensor(hit, row, detector.sensors[ModuleId::at(module)])) gpu::tally(counts->hits_off_sensor, 1);
    unsorted[id] = {hit, coordinates_of(hit.position, row.layer, detector.sheets[row.layer].shape), id};
  }
};

/// As the bits of floats, which for positive ones have the same order.
struct LargestVariances {
  std::uint32_t turn;
  std::uint32_t place;
  std::uint32_t depth;
};

struct PlaceHit {
  DetectorView detector;
  Column<HitId, const UnsortedHit> sorted;
  Column<HitId, Hit<float>> hits;
  Column<HitId, Coordinates> coordinates;
  Column<HitId, InputId> inputs;
  Column<LayerId, LargestVariances> largest;

  DRIFTLINE_RULE void operator()(HitId id) const {
    const UnsortedHit& own = sorted[id];
    hits[id] = own.hit;
    coordinates[id] = own.coordinates;
    inputs[id] = own.input;
    const LayerId layer = own.coordinates.layer;
    const LayerVariances variances = variances_of(own.hit, detector.sensors[ModuleId{truncate_to_int(own.hit.module)}],
                                                  detector.sheets[layer].shape);
    gpu::atomic_max(largest[layer].turn, bits_in(variances.turn));
    gpu::atomic_max(largest[layer].place, bits_in(variances.place));
    gpu::atomic_max(largest[layer].depth, bits_in(variances.depth));
  }
};

struct WidenSheet {
  Column<LayerId, const Sheet<float>> bare;
  Column<LayerId, const LargestVariances> largest;
  Column<LayerId, Sheet<float>> sheets;

  DRIFTLINE_RULE void operator()(LayerId layer) const {
    const LargestVariances& own = largest[layer];
    sheets[layer] = {bare[layer].shape, bare[layer].material, std::bit_cast<float>(own.turn),
                     std::bit_cast<float>(own.place), std::bit_cast<float>(own.depth)};
  }
};

template <class Runner>
void read_hits(Runner& run, const DetectorView& detector, const EventView& input, Reconstruction& state) {
  state.counts = run.template zeros<Counts>(Rows<Place>{1});
  const auto unsorted = run.template column<UnsortedHit>(Rows<InputId>{static_cast<int>(input.x.size())});
  run.for_each(unsorted.rows, ReadHit{detector, input, unsorted, state.counts.data, run.refusal()});
  const auto sorted = run.sort(unsorted, HitOrder{detector.cells}).template as<HitId>();

  const auto hits = run.template column<Hit<float>>(sorted.rows);
  const auto coordinates = run.template column<Coordinates>(sorted.rows);
  const auto inputs = run.template column<InputId>(sorted.rows);
  const auto largest = run.template zeros<LargestVariances>(detector.sheets.rows);
  run.accumulate(sorted.rows, PlaceHit{detector, sorted.read_only(), hits, coordinates, inputs, largest});
  const auto sheets = run.template column<Sheet<float>>(detector.sheets.rows);
  run.for_each(sheets.rows, WidenSheet{detector.sheets, largest.read_only(), sheets});
  state.event = {.environment = detector.environment,
                 .sheets = sheets.read_only(),
                 .hits = hits.read_only(),
                 .coordinates = coordinates.read_only(),
                 .narrowed_windows = &state.counts.data->narrowed_windows};
  state.inputs = inputs.read_only();
}

}  // namespace driftline::silicon
