"""A grid of cubes over the tracker, so that a step need only try the sensors near its middle."""

import numpy as np

from validation.arrays import Floats, Ints
from validation.compiled import compiled

CELL_SIZE, MAX_STEP = 4.0, 2.0
CELLS_XY, CELLS_Z = 62, 144


@compiled
def cell_indices(x: float, y: float, z: float) -> tuple[int, int, int]:
    return int(x / CELL_SIZE + CELLS_XY / 2), int(y / CELL_SIZE + CELLS_XY / 2), int(z / CELL_SIZE + CELLS_Z / 2)


@compiled
def cell_number(i: int, j: int, k: int) -> int:
    return (i * CELLS_XY + j) * CELLS_Z + k


@compiled
def cells_of_boxes(low: Floats, high: Floats) -> tuple[Ints, Ints]:
    cells, boxes = [], []
    for box in range(len(low)):
        i0, j0, k0 = cell_indices(low[box, 0], low[box, 1], low[box, 2])
        i1, j1, k1 = cell_indices(high[box, 0], high[box, 1], high[box, 2])
        for i in range(i0, i1 + 1):
            for j in range(j0, j1 + 1):
                for k in range(k0, k1 + 1):
                    cells.append(cell_number(i, j, k))
                    boxes.append(box)
    return np.array(cells), np.array(boxes)


def fill_grid(centre: Floats, half_extent: Floats) -> tuple[Ints, Ints]:
    """Where each cell's sensors start, and those sensors."""
    reach = half_extent + MAX_STEP / 2 + 0.1
    cell, sensor = cells_of_boxes(centre - reach, centre + reach)
    order = np.argsort(cell, kind="stable")
    return np.searchsorted(cell[order], np.arange(CELLS_XY**2 * CELLS_Z + 1)), sensor[order]
