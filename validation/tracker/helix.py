"""Motion in the uniform field."""

import numpy as np

from validation.arrays import Array, Floats
from validation.compiled import compiled
from validation.tracker.particles import PX, PY, PZ, X, Y, Z, pt_of

Vector = tuple[float, float, float]

FIELD = 3.8  # tesla
BEND = 2.99792458e-3 * FIELD  # the curvature of a track of 1 GeV
MAX_TURN = 0.4  # radians in one step, up to which the series in `advance` hold to 1e-8


@compiled
def advance(at: Vector, heading: Vector, turn: float, path: float) -> tuple[Vector, Vector]:
    """Moves along a helix whose azimuth changes by `turn` in each cm of path."""
    dx, dy, dz = heading
    a2 = (turn * path) ** 2
    along = path * (1 - a2 * (1 / 6 - a2 * (1 / 120 - a2 * (1 / 5040))))
    across = turn * path * path * (1 / 2 - a2 * (1 / 24 - a2 * (1 / 720 - a2 * (1 / 40320))))
    sin, cos = turn * along, 1 - turn * across
    moved = (at[0] + dx * along - dy * across, at[1] + dy * along + dx * across, at[2] + dz * path)
    return moved, (dx * cos - dy * sin, dy * cos + dx * sin, dz)


def closest_approach(state: Floats, charge: Array) -> tuple[Floats, Floats, Floats]:
    """Azimuth, dxy and dz where each helix, a row from X to PZ, comes closest to the beam line."""
    pt, phi = pt_of(state), np.arctan2(state[:, PY], state[:, PX])
    radius = -charge * pt / BEND  # positive for a track that turns left
    centre_x, centre_y = state[:, X] - radius * np.sin(phi), state[:, Y] + radius * np.cos(phi)
    phi0 = np.arctan2(charge * centre_x, -charge * centre_y)
    turned = (phi - phi0 + np.pi) % (2 * np.pi) - np.pi
    return phi0, -charge * np.hypot(centre_x, centre_y) - radius, state[:, Z] - turned * radius * state[:, PZ] / pt
