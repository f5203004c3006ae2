"""The table of modules, and noise on them."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from validation.trackml.layout import MODULE, SENSORS, half_grids

RECTANGLE = 6  # of ACTS's bounds_type; the other modules are trapezoids
ROTATION = [f"rot_{world}{local}" for world in "xyz" for local in "uvw"]
SIZES = ["module_t", "module_minhu", "module_maxhu", "module_hv", "pitch_u", "pitch_v"]
NOISE_CHARGE = 0.3


def module_table(surfaces: pd.DataFrame) -> pd.DataFrame:
    """ACTS's surfaces with TrackML's columns, indexed by ACTS's geometry id."""
    table = surfaces[surfaces.module_id > 0].set_index("geometry_id")
    rectangle = table.bounds_type == RECTANGLE
    table["module_minhu"] = table.bound_param0.abs()
    table["module_maxhu"] = table.bound_param2.where(rectangle, table.bound_param1)
    table["module_hv"] = table.bound_param3.where(rectangle, table.bound_param2)
    table[["module_t", "pitch_u", "pitch_v"]] = [(SENSORS[v].thickness, *SENSORS[v].pitch) for v in table.volume_id]
    return table[[*MODULE, "cx", "cy", "cz", *ROTATION, *SIZES]].sort_values(MODULE)


def noise(rng: Generator, modules: pd.DataFrame, count: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Hits of a single cell, as likely on one module as on another, and those cells."""
    hits = modules.iloc[rng.integers(len(modules), size=count)].reset_index()
    v = rng.uniform(-1, 1, count)
    u = rng.uniform(-1, 1, count) * (hits.module_minhu + (hits.module_maxhu - hits.module_minhu) * (v + 1) / 2)
    half_u, half_v = half_grids(hits.volume_id).T
    channel0, channel1 = np.floor(u / hits.pitch_u + half_u), np.floor(v * hits.module_hv / hits.pitch_v + half_v)
    u, v = (channel0 + 0.5 - half_u) * hits.pitch_u, (channel1 + 0.5 - half_v) * hits.pitch_v
    for axis in "xyz":
        hits[axis] = hits[f"t{axis}"] = hits[f"c{axis}"] + u * hits[f"rot_{axis}u"] + v * hits[f"rot_{axis}v"]
    hits = hits[["geometry_id", "x", "y", "z", "tx", "ty", "tz"]]
    hits = hits.assign(particle_id=0, tpx=0.0, tpy=0.0, tpz=0.0, measurement_id=-1 - np.arange(count))
    return hits, hits[["measurement_id"]].assign(channel0=channel0, channel1=channel1, value=NOISE_CHARGE)
