"""TrackML's modules and particle ids."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from validation.arrays import Array, Ints

MODULE = ["volume_id", "layer_id", "module_id"]
BARCODE = [f"particle_id_{part}" for part in ("pv", "sv", "part", "gen", "subpart")]  # ACTS's columns


class Sensor(NamedTuple):
    thickness: float
    pitch: tuple[float, float]  # across and along
    half_grid: tuple[float, float]  # half the cells of a grid that covers every module of the volume
    binary: bool


PIXELS = Sensor(0.15, (0.05, 0.05625), (168, 640), binary=False)
SHORT_STRIP_DISCS = Sensor(0.25, (0.08, 1.2), (500, 65), binary=True)
LONG_STRIP_DISCS = Sensor(0.35, (0.12, 10.4), (600, 7.5), binary=True)
SENSORS = {  # by volume
    7: PIXELS,
    8: PIXELS,
    9: PIXELS,
    12: SHORT_STRIP_DISCS,
    13: Sensor(0.25, (0.08, 1.2), (300, 45), binary=True),
    14: SHORT_STRIP_DISCS,
    16: LONG_STRIP_DISCS,
    17: Sensor(0.35, (0.12, 10.8), (200, 5), binary=True),
    18: LONG_STRIP_DISCS,
}


def half_grids(volume_ids: pd.Series) -> Array:
    volumes, volume_of = np.unique(volume_ids, return_inverse=True)
    return np.array([SENSORS[volume].half_grid for volume in volumes]).reshape(-1, 2)[volume_of]


def particle_ids(table: pd.DataFrame) -> Ints:
    """TrackML's bit fields, from ACTS's barcode: vertex, primary, generation and secondary."""
    vertex, _, primary, generation, secondary = (table[name].to_numpy(np.int64) for name in BARCODE)
    return np.asarray(vertex << 52 | primary << 36 | generation << 24 | (secondary & 0xFFF) << 12)


def is_first_generation(particle_id: pd.Series) -> Array:
    return np.asarray((particle_id.to_numpy() >> 24 & 0xFFF) == 0)
