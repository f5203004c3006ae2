"""The outer sensors' read-out: charge drifts, diffuses, and fires the cells in which it passes a threshold."""

import math

import numpy as np
from numpy.random import Generator

from validation.arrays import Array, Floats, Ints
from validation.compiled import compiled
from validation.tracker.clusters import COLUMN_SLOTS, ROW_SLOTS, Clusters
from validation.tracker.helix import FIELD
from validation.tracker.sensors import SENSOR_COLUMNS, SENSOR_ROWS, SENSOR_THICKNESS, Detector, to_global

GEV_PER_ELECTRON = 3.61e-9
# The values of CMSSW's phase2TrackerDigitizer_cfi.py, with charges in electrons.
OUTER_THRESHOLD, OUTER_NOISE, PIXEL_THRESHOLD = 5800.0, 1000.0, 2000.0
DIFFUSION, LORENTZ_SLOPE = 0.00037, 0.07 * FIELD
PIECE_LENGTH = 0.002


@compiled
def collect_charge(detector: Detector, deposits: Array, chosen: Ints) -> tuple[Ints, Ints, Floats]:
    """The cell, deposit and electrons of each share of charge."""
    cells, sources, charges = [0][:0], [0][:0], [0.0][:0]  # empty, with types that Numba can see
    for source in chosen:
        deposit = deposits[source]
        sensor, entry, path = deposit["sensor"], deposit["entry"], deposit["exit"] - deposit["entry"]
        kind, (half_u, half_v) = detector.kind[sensor], detector.half_size[sensor]
        columns, rows, thickness = SENSOR_COLUMNS[kind], SENSOR_ROWS[kind], SENSOR_THICKNESS[kind]
        pitch, pieces = 2 * half_u / columns, 1 + int(math.sqrt((path**2).sum()) / PIECE_LENGTH)
        for piece in range(pieces):
            along = (piece + 0.5) / pieces
            u, v, w = entry[0] + along * path[0], entry[1] + along * path[1], entry[2] + along * path[2]
            u = (u + half_u + w * LORENTZ_SLOPE * detector.axis_v[sensor, 2]) / pitch
            row = min(max(int((v + half_v) / (2 * half_v) * rows), 0), rows - 1)
            width = math.sqrt(2) * DIFFUSION * math.sqrt(max(0.5 - w / thickness, 0.01)) / pitch
            for column in range(max(int(u - 2 * width), 0), min(int(u + 2 * width) + 1, columns)):
                share = (math.erf((column + 1 - u) / width) - math.erf((column - u) / width)) / 2
                cell = (sensor * ROW_SLOTS + row) * COLUMN_SLOTS + column
                charge = share * deposit["energy"] / GEV_PER_ELECTRON / pieces
                if len(cells) and cells[-1] == cell and sources[-1] == source:
                    charges[-1] += charge
                else:
                    cells.append(cell)
                    sources.append(source)
                    charges.append(charge)
    return np.array(cells, np.int64), np.array(sources, np.int64), np.array(charges)


def outer_clusters(rng: Generator, detector: Detector, deposits: Array, chosen: Ints) -> Clusters:
    """A hit is the centre of a run of adjacent fired cells within one row."""
    cell, source, charge = collect_charge(detector, deposits, chosen)
    cells, cell_of = np.unique(cell, return_inverse=True)
    fired = np.bincount(cell_of, charge, len(cells)) + rng.normal(0, OUTER_NOISE, len(cells)) > OUTER_THRESHOLD
    lit = cells[fired]
    first, last = lit[np.diff(lit, prepend=-2) > 1], lit[np.diff(lit, append=2**62) > 1]
    sensor, row = np.divmod(first // COLUMN_SLOTS, ROW_SLOTS)
    kind, (half_u, half_v) = detector.kind[sensor], detector.half_size[sensor].T
    u = ((first % COLUMN_SLOTS + last % COLUMN_SLOTS + 1) / SENSOR_COLUMNS[kind] - 1) * half_u
    v = ((2 * row + 1) / SENSOR_ROWS[kind] - 1) * half_v
    hit = np.searchsorted(first, cell[fired[cell_of]], "right") - 1
    hit, source = np.divmod(np.unique(hit << 32 | source[fired[cell_of]]), 1 << 32)
    offsets = np.searchsorted(hit, np.arange(len(first) + 1))
    return Clusters(sensor, to_global(detector, sensor, u, v), offsets, source)
