#pragma once

// An index of the free hits: by layer, by rows around the beam line, and by place. What it finds is what a look at
// every hit would find, in the same order.

#include "silicon/rules/window.hpp"
#include "tracking/detector/direction_grid.hpp"

namespace driftline::silicon {

using tracking::CellId;

/// One layer's part of the grid.
struct LayerCells {
  static constexpr int rows = 64;
  static constexpr int step_bits = 16;

  CellId first;
  int columns;
  float low;
  float steps_per_cm;

  /// Counted from a turn back, so that it is never negative.
  DRIFTLINE_RULE static int row_of(float phi) { return truncate_to_int((phi + 3 * pi) * (rows / (2 * pi))); }
  [[nodiscard]] DRIFTLINE_RULE int step_of(float place) const {
    return truncate_to_int(minimum(maximum((place - low) * steps_per_cm, 0.0F), (1 << step_bits) - 1.0F));
  }
  [[nodiscard]] DRIFTLINE_RULE int column_of(float place) const { return step_of(place) * columns >> step_bits; }
  [[nodiscard]] DRIFTLINE_RULE CellId cell_at(int row, int column) const {
    return first + (row % rows * columns + column);
  }
};

/// The limit on one row's hits, which bounds the work of a search.
inline constexpr int max_hits_per_row = 4096;

struct HitGrid {
  Column<LayerId, const LayerCells> layers;
  Ranges<CellId, FreeId> cells;
  Column<FreeId, const HitId> ids;
  Column<FreeId, const float> phi;
  Column<FreeId, const float> place;
  Column<FreeId, const float> depth;

  template <class L, int Most>
  DRIFTLINE_RULE void list(LayerId layer, const Window<float>& window, WindowHits<Most>& found) const {
    constexpr float rounding = 1e-4F;  // Margin.
    const LayerCells& grid = layers[layer];
    const float half_phi = window.half_phi + magnitude(window.phi_per_depth) * window.depth_reach + rounding;
    const float half_place =
        (window.half_place + magnitude(window.place_per_depth) * window.depth_reach) * (1 + rounding) + rounding;
    const int first_column = grid.column_of(window.place - half_place);
    const int columns = grid.column_of(window.place + half_place) - first_column + 1;
    const int first_row = LayerCells::row_of(window.phi - half_phi);
    const int rows = LayerCells::row_of(window.phi + half_phi) - first_row + 1;
    const int past_seam = first_row % LayerCells::rows + rows - LayerCells::rows;
    for (int turn = 0; turn < rows; ++turn) {
      const CellId first =
          grid.cell_at(turn < past_seam ? turn : first_row + turn - maximum(past_seam, 0), first_column);
      const Range<FreeId> run = cells[Range<CellId>{first, first + columns}];
      int at = run.first.value;
      do {
        const auto is_inside =
            distance_in(window, L::load(phi.data + at), L::load(place.data + at), L::load(depth.data + at)) < 1.0F;
        found.count += L::append(L::set_of(is_inside) & L::Set::first(run.stop.value - at), &ids.data[at].value,
                                 &found.ids[found.count].value);
        if (found.count > Most) return;
        at += L::count;
      } while (at < run.stop.value);
    }
  }
};

}  // namespace driftline::silicon
