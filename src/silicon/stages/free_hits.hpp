#pragma once

// The index of the hits that no firm track has, and their density.

#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct MarkTaken {
  Column<TrackId, const Candidate> tracks;
  Column<HitId, std::uint8_t> taken;

  DRIFTLINE_RULE void operator()(TrackId track) const {
    if (!tracks[track].is_firm) return;
    for (const HitId hit : tracks[track].hits) gpu::post<std::uint8_t>(taken[hit], 1);
  }
};

struct AddIfFree {
  Column<HitId, const std::uint8_t> taken;

  template <class Sink>
  DRIFTLINE_RULE void operator()(HitId hit, Sink& sink) const {
    if (taken[hit] == 0) sink.add(hit);
  }
};

struct BinCounts {
  std::uint32_t hits[Occupancy::bins];
};

struct ListCoordinates {
  EventColumns event;
  Column<FreeId, const HitId> listed;
  Column<FreeId, HitId> ids;
  Column<FreeId, float> phi;
  Column<FreeId, float> place;
  Column<FreeId, float> depth;
  Column<LayerId, BinCounts> counts;

  DRIFTLINE_RULE void operator()(FreeId id) const {
    const Coordinates& own = event.coordinates[listed[id]];
    ids[id] = listed[id];
    phi[id] = own.phi;
    place[id] = own.place;
    depth[id] = own.depth;
    gpu::atomic_add(counts[own.layer].hits[Occupancy::bin_of(event.sheets[own.layer].shape, own.place)], 1);
  }
};

struct CellOfHit {
  Column<HitId, const Coordinates> coordinates;
  Column<LayerId, const LayerCells> layers;

  DRIFTLINE_RULE CellId operator()(HitId hit) const {
    const Coordinates& own = coordinates[hit];
    const LayerCells& cells = layers[own.layer];
    return cells.cell_at(LayerCells::row_of(own.phi), cells.column_of(own.place));
  }
};

struct MeasureOccupancy {
  Column<LayerId, const Sheet<float>> sheets;
  Column<LayerId, const BinCounts> counts;
  Column<LayerId, Occupancy> occupancies;

  DRIFTLINE_RULE void operator()(LayerId layer) const {
    for (int bin = 0; bin < Occupancy::bins; ++bin)
      occupancies[layer].log_density[bin] = log_density_of(counts[layer].hits[bin], bin, sheets[layer].shape);
  }
};

template <class Runner>
void index_free_hits(Runner& run, const DetectorView& detector, Reconstruction& state) {
  EventColumns& event = state.event;
  const auto taken = run.template zeros<std::uint8_t>(event.hits.rows);
  run.for_each(state.tracks.rows, MarkTaken{state.tracks.read_only(), taken});
  const auto listed = run.template collect<HitId, FreeId>(event.hits.rows, AddIfFree{taken.read_only()}).items;
  const auto ids = run.template column<HitId>(listed.rows);  // Unlike a list, it can be read in whole vectors.
  const auto phi = run.template column<float>(ids.rows);
  const auto place = run.template column<float>(ids.rows);
  const auto depth = run.template column<float>(ids.rows);
  const auto counts = run.template zeros<BinCounts>(event.sheets.rows);
  run.accumulate(ids.rows, ListCoordinates{event, listed.read_only(), ids, phi, place, depth, counts});
  state.free = {detector.cells,    run.ranges(detector.all_cells, ids, CellOfHit{event.coordinates, detector.cells}),
                ids.read_only(),   phi.read_only(),
                place.read_only(), depth.read_only()};
  const auto occupancies = run.template column<Occupancy>(event.sheets.rows);
  run.for_each(occupancies.rows, MeasureOccupancy{event.sheets, counts.read_only(), occupancies});
  event.occupancies = occupancies.read_only();
}

struct RefuseCrowdedRows {
  HitGrid grid;
  tracking::Refusal refusal;

  DRIFTLINE_RULE void operator()(LayerId layer) const {
    const LayerCells& cells = grid.layers[layer];
    for (int row = 0; row < LayerCells::rows; ++row) {
      const CellId first = cells.cell_at(row, 0);
      if (grid.cells[Range<CellId>{first, first + cells.columns}].size() > max_hits_per_row) refusal.raise();
    }
  }
};

/// While all are free.
template <class Runner>
void index_all_hits(Runner& run, const DetectorView& detector, Reconstruction& state) {
  index_free_hits(run, detector, state);
  state.all = state.free;
  state.event.first_occupancies = state.event.occupancies;
  run.for_each(detector.sheets.rows, RefuseCrowdedRows{state.all, run.refusal()});
}

}  // namespace driftline::silicon
