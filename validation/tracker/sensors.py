"""The kinds of sensor, and the tracker as a list of flat rectangles."""

from typing import NamedTuple

import numpy as np

from validation.arrays import Floats, Ints

PIXEL, PS_PIXEL, PS_STRIP, TWO_STRIP = range(4)
# By kind. The material, in radiation lengths, includes a share of electronics and supports.
SENSOR_MATERIAL = np.array([0.018, 0.016, 0.016, 0.011])
SENSOR_THICKNESS = np.array([0.015, 0.029, 0.029, 0.029])
SENSOR_EFFICIENCY = np.array([0.985, 0.99, 0.99, 0.99])
SENSOR_COLUMNS = np.array([0, 960, 960, 1016])
SENSOR_ROWS = np.array([0, 32, 2, 2])
PIXEL_PITCH = (0.0025, 0.01)
PIXEL_SIGMA = (0.0008, 0.0018)

# Pixel layers are numbered through the barrel, the discs at +z and the discs at -z.
PIXEL_BARRELS, PIXEL_DISCS = 4, 12
SENSOR_BITS = 3  # of a detId; the others name the module


class Detector(NamedTuple):
    """The sensors, sorted by detId, and a grid that lists those near each of its cells."""

    det_id: Ints
    kind: Ints
    pixel_layer: Ints
    centre: Floats
    axis_u: Floats  # across the strips
    axis_v: Floats  # along the strips
    normal: Floats
    half_size: Floats
    cell_start: Ints
    cell_sensor: Ints


def to_global(detector: Detector, sensor: Ints, u: Floats, v: Floats) -> Floats:
    return detector.centre[sensor] + u[:, None] * detector.axis_u[sensor] + v[:, None] * detector.axis_v[sensor]
