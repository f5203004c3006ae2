"""Primary tracks and loopers, and where they cross a pad row."""

import numpy as np
from numpy.random import Generator

from validation.arrays import Columns
from validation.tpc.pad_plane import CM_PER_BIN, DRIFT_BINS, DRIFT_LENGTH, Row
from validation.tpc.signal import HALF_BINS

RADIUS_PER_GEV = 667.0  # at 0.5 T


def make_helices(rng: Generator, count: int, looper_fraction: float, time_bins: int) -> Columns:
    """Circles in the sector's frame, with an entry for each turn, so that a looper takes several."""
    looper = rng.random(count) < looper_fraction
    sense = rng.choice([-1.0, 1.0], count)
    pt = np.where(looper, rng.uniform(0.004, 0.04, count), 0.08 + rng.gamma(1.6, 0.3, count))
    radius = RADIUS_PER_GEV * pt
    # Primaries leave the beam line aimed so that they pass near the sector at mid radius.
    heading = rng.uniform(-0.5, 0.5, count) - sense * np.arcsin(np.minimum(75 / radius, 0.9))
    phase = np.where(looper, rng.uniform(0, 2 * np.pi, count), heading - sense * np.pi / 2)
    centre_x = np.where(looper, 85 + 160 * rng.random(count) ** 1.5, -radius * np.cos(phase))
    centre_y = np.where(looper, centre_x * rng.uniform(-0.2, 0.2, count), -radius * np.sin(phase))
    tan_dip = np.where(looper, rng.normal(0, 0.25, count), np.sinh(rng.uniform(-0.05, 1.2, count)))
    # A fifth are kaons or protons, which ionise strongly when slow.
    mass = np.where(looper, 0.0005, rng.choice([0.14, 0.494, 0.938], count, p=[0.8, 0.13, 0.07]))
    inverse_beta_squared = 1 + (mass / (pt * np.hypot(1, tan_dip))) ** 2
    turns = np.where(looper, rng.integers(2, 12, count), 1)
    tracks: Columns = {
        "track": np.arange(count),
        "looper": looper,
        "sense": sense,
        "radius": radius,
        "phase": phase,
        "centre_x": centre_x,
        "centre_y": centre_y,
        "tan_dip": tan_dip,
        "z": np.where(looper, rng.uniform(0, DRIFT_LENGTH, count), rng.normal(0, 6, count)),
        "start": rng.uniform(-DRIFT_BINS, time_bins, count),
        "ionisation": np.where(looper, 1.5, np.minimum(inverse_beta_squared**0.85, 12)),
    }
    helices = {name: np.repeat(values, turns) for name, values in tracks.items()}
    helices["turn"] = np.arange(turns.sum()) - np.repeat(np.cumsum(turns) - turns, turns)
    return helices


def cross_row(helices: Columns, row: Row, time_bins: int) -> Columns:
    """Where the helices cross the row's centre line, and at what angles."""
    cosine = (row.x - helices["centre_x"]) / helices["radius"]
    reaching = np.flatnonzero(np.abs(cosine) < 1)
    angle = np.arccos(cosine[reaching])
    angle = np.concatenate([angle, -angle])
    at = {name: values[np.tile(reaching, 2)] for name, values in helices.items()}
    swept = (at["sense"] * (angle - at["phase"])) % (2 * np.pi) + 2 * np.pi * at["turn"]
    at["drift"] = DRIFT_LENGTH - at["z"] - swept * at["radius"] * at["tan_dip"]
    at["pad"] = (at["centre_y"] + at["radius"] * np.sin(angle)) / row.width + (row.pads - 1) / 2
    at["time"] = at["start"] + at["drift"] / CM_PER_BIN
    path_per_x = np.clip(-at["sense"] / np.sin(angle), -4, 4)
    at["dy_dx"] = at["sense"] * np.cos(angle) * path_per_x
    at["dz_dx"] = at["tan_dip"] * path_per_x
    keep = (at["drift"] > 0) & (at["drift"] < DRIFT_LENGTH) & (at["pad"] > -1.5) & (at["pad"] < row.pads + 0.5)
    keep &= (at["time"] > -HALF_BINS) & (at["time"] < time_bins)
    keep &= at["looper"] | (swept < 1.5 * np.pi)  # A primary is not followed back to the beam line.
    return {name: values[keep] for name, values in at.items()}
