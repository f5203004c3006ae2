"""The read-out: crossings become hits, and those that touch become one."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats, Ints
from validation.compiled import compiled
from validation.tracker.sensors import (
    PIXEL,
    PIXEL_PITCH,
    PIXEL_SIGMA,
    SENSOR_COLUMNS,
    SENSOR_ROWS,
    SENSOR_THICKNESS,
    Detector,
    to_global,
)
from validation.tracker.transport import SENSOR, SLOPE_U, SLOPE_V, U, V

STRIP_THRESHOLD = 0.3  # of the charge at normal incidence
STRIP_DIFFUSION = 0.0006
# Cells are numbered (sensor * ROW_SLOTS + row) * COLUMN_SLOTS + column, so only those of one row are adjacent.
ROW_SLOTS, COLUMN_SLOTS = 32, 2048


class Clusters(NamedTuple):
    """Hits sorted by detId. Hit i was made by crossings[offsets[i] : offsets[i + 1]]."""

    sensor: Ints
    position: Floats
    offsets: Ints
    crossings: Ints


def split_by_row(detector: Detector, crossings: Floats) -> tuple[Ints, Floats, Floats]:
    """A path through the silicon may lie in two rows. For all first parts and then all second ones: the row, and
    the shares of the path at which the part starts and stops."""
    sensor = crossings[:, SENSOR].astype(np.int64)
    kind, half_length = detector.kind[sensor], detector.half_size[sensor, 1]
    row_pitch = 2 * half_length / SENSOR_ROWS[kind]
    rise = crossings[:, SLOPE_V] * SENSOR_THICKNESS[kind] / row_pitch
    entry = (crossings[:, V] + half_length) / row_pitch - rise / 2
    first_row, last_row = np.floor(entry), np.floor(entry + rise)
    split = first_row != last_row
    cut = np.where(split, (first_row + (rise > 0) - entry) / np.where(split, rise, 1), 1.0)
    row = np.concatenate([first_row, last_row]).astype(np.int64)
    return row, np.concatenate([np.zeros_like(cut), cut]), np.concatenate([cut, np.ones_like(cut)])


def outer_clusters(detector: Detector, crossings: Floats, chosen: Ints) -> Clusters:
    """Binary read-out: a hit is the centre of a run of adjacent fired strips within one row."""
    row, start, stop = split_by_row(detector, crossings[chosen])
    source = np.tile(chosen, 2)
    sensor = crossings[source, SENSOR].astype(np.int64)
    kind, (half_width, half_length) = detector.kind[sensor], detector.half_size[sensor].T
    slope_u, slope_v = crossings[source, SLOPE_U], crossings[source, SLOPE_V]
    charge = (stop - start) * np.sqrt(1 + slope_u**2 + slope_v**2)
    pitch, run = 2 * half_width / SENSOR_COLUMNS[kind], slope_u * SENSOR_THICKNESS[kind]
    middle = crossings[source, U] + half_width + run * ((start + stop) / 2 - 0.5)
    above_threshold = np.maximum(0.5 - STRIP_THRESHOLD / np.maximum(charge, 1e-9), 0)
    spread = np.abs(run) * (stop - start) * above_threshold + STRIP_DIFFUSION
    low, high = (np.clip((middle + s * spread) // pitch, 0, SENSOR_COLUMNS[kind] - 1).astype(np.int64) for s in (-1, 1))
    line = (sensor * ROW_SLOTS + row) * COLUMN_SLOTS
    fired = np.flatnonzero((charge > STRIP_THRESHOLD) & (row >= 0) & (row < SENSOR_ROWS[kind]))
    fired = fired[np.argsort((line + low)[fired], kind="stable")]
    reached = np.maximum.accumulate((line + high)[fired])
    offsets = np.append(np.flatnonzero((line + low)[fired] > np.append(-2, reached)[:-1] + 1), len(fired))
    head = fired[offsets[:-1]]
    last = reached[offsets[1:] - 1] - line[head]
    u = (low[head] + last + 1) / 2 * pitch[head] - half_width[head]
    v = (2 * (row[head] + 0.5) / SENSOR_ROWS[kind[head]] - 1) * half_length[head]
    return Clusters(sensor[head], to_global(detector, sensor[head], u, v), offsets, source[fired])


@compiled
def label_touching_pixels(rows: Floats) -> Ints:
    """Gives one label to crossings whose pixels touch. They must be sorted by sensor, and then u."""
    label = np.arange(len(rows))
    half = SENSOR_THICKNESS[PIXEL] / 2
    for i in range(len(rows)):
        for j in range(i - 1, -1, -1):
            gap = rows[i, U] - rows[j, U]
            if rows[j, SENSOR] != rows[i, SENSOR] or gap > 0.05:
                break
            reach_u = half * (abs(rows[i, SLOPE_U]) + abs(rows[j, SLOPE_U])) + 2 * PIXEL_PITCH[0]
            reach_v = half * (abs(rows[i, SLOPE_V]) + abs(rows[j, SLOPE_V])) + 1.5 * PIXEL_PITCH[1]
            if gap < reach_u and abs(rows[i, V] - rows[j, V]) < reach_v:
                label[i] = label[j]
                break
    return label


def pixel_clusters(rng: Generator, detector: Detector, crossings: Floats, chosen: Ints) -> Clusters:
    """Analogue read-out: a hit is the smeared mean position of the crossings that touch."""
    chosen = chosen[np.lexsort((crossings[chosen, U], crossings[chosen, SENSOR]))]
    label = label_touching_pixels(crossings[chosen])
    chosen = chosen[np.argsort(label, kind="stable")]
    _, member, size = np.unique(np.sort(label), return_inverse=True, return_counts=True)
    offsets = np.append(0, np.cumsum(size))
    sensor = crossings[chosen[offsets[:-1]], SENSOR].astype(np.int64)
    u, v = (
        np.bincount(member, crossings[chosen, column], len(size)) / size + rng.normal(0, sigma, len(size))
        for column, sigma in zip((U, V), PIXEL_SIGMA, strict=True)
    )
    return Clusters(sensor, to_global(detector, sensor, u, v), offsets, chosen)
