#pragma once

#include "lst/gpu/work.hpp"

namespace driftline::lst::on_gpu {

struct GridSink {
  const DirectionGrid& shape;
  const gpu::GroupSink<DirectionGrid::Point>& cells;

  DRIFTLINE_RULE void add(const Direction& direction, std::int32_t object) const {
    cells.add(shape.cell_of(direction), {direction, object});
  }
};

template <class Emit>
struct AddToGrid {
  Emit emit;
  DirectionGrid shape;

  DRIFTLINE_RULE void operator()(int source, const gpu::GroupSink<DirectionGrid::Point>& cells) const {
    emit(source, GridSink{shape, cells});
  }
};

/// Of what emit(source, const GridSink&) adds.
template <class Emit>
DirectionGrid make_grid(gpu::Pass& pass, const Count& sources, const Emit& emit) {
  DirectionGrid grid = DirectionGrid::shaped_for(sources.bound, -DirectionGrid::max_eta, DirectionGrid::max_eta);
  const auto cells =
      gpu::group_by_key<DirectionGrid::Point>(pass, grid.size * grid.size, sources, AddToGrid<Emit>{emit, grid});
  grid.starts = cells.starts.view();
  grid.points = cells.items.view();
  return grid;
}

}  // namespace driftline::lst::on_gpu
