"""Links pixel hits, layer by layer, into chains that could be tracks from the luminous region."""

import math

import numpy as np

from validation.arrays import Floats, Ints
from validation.compiled import compiled
from validation.tracker.helix import BEND
from validation.tracker.particles import Z
from validation.tracker.sensors import PIXEL_BARRELS

# The columns after X, Y and Z in the table of hits, which is sorted by layer and azimuth.
RADIUS, PHI, SHAPE, LAYER = 3, 4, 5, 6
SEED_MIN_PT, SEED_MAX_Z0, SEED_MAX_D0 = 0.55, 18.0, 0.08
MIN_RISE = 0.2  # in radius, from hit to hit


@compiled
def wrap(angle: float) -> float:
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


@compiled
def shape_agrees(hits: Floats, hit: int, cot: float) -> bool:
    """The length of a barrel cluster must suit the dip angle of the track."""
    return bool(hits[hit, LAYER] >= PIXEL_BARRELS or abs(hits[hit, SHAPE] - abs(cot)) < 0.9 + 0.1 * abs(cot))


@compiled
def search_window(
    hits: Floats, a: int, b: int, extent: tuple[float, float, float, float]
) -> tuple[float, float, float, float, float]:
    """For a chain that ends in the hits a and b, or has only b = a: the least and greatest radius at which it may
    meet a layer of that extent, its azimuth's change per cm of radius with the slack on that, and its cot theta."""
    r_low, r_high, z_low, z_high = extent
    r, z = hits[b, RADIUS], hits[b, Z]
    near, far = max(r_low, r + MIN_RISE), r_high
    if a == b:
        disc, start = max(abs(z_low), abs(z_high)), z * math.copysign(1.0, z_low)
        if z_low * z_high > 0 and start > SEED_MAX_Z0:  # On a disc, the luminous region limits the radius.
            far = min(far, r * (disc - SEED_MAX_Z0) / (start - SEED_MAX_Z0))
        return near, far, 0.0, BEND / SEED_MIN_PT / 2 + SEED_MAX_D0 / r / near, 0.0
    rise = r - hits[a, RADIUS]
    rate, cot = wrap(hits[b, PHI] - hits[a, PHI]) / rise, (z - hits[a, Z]) / rise
    if abs(cot) > 1e-3:
        one, other = r + (z_low - 0.3 - z) / cot, r + (z_high + 0.3 - z) / cot
        near, far = max(near, min(one, other) - 0.2), min(far, max(one, other) + 0.2)
    return near, far, rate, 0.0012 + SEED_MAX_D0 / r / hits[a, RADIUS] * 0.6, cot


@compiled
def continuations(hits: Floats, chains: Ints, first: int, last: int) -> tuple[Ints, Ints]:
    """Every pair of a chain and a hit of hits[first:last], which is one layer, that could continue it."""
    size, depth = last - first, chains.shape[1]
    phis, radii, zs = hits[first:last, PHI].copy(), hits[first:last, RADIUS].copy(), hits[first:last, Z].copy()
    extent = radii.min(), radii.max(), zs.min(), zs.max()
    rows, added = [], []
    for row in range(len(chains)):
        a, b = chains[row, max(depth - 2, 0)], chains[row, -1]
        r, z, phi = hits[b, RADIUS], hits[b, Z], hits[b, PHI]
        near, far, rate, slack, cot = search_window(hits, a, b, extent)
        if near > far:
            continue
        low = min((rate - slack) * (near - r), (rate - slack) * (far - r))
        width = max((rate + slack) * (near - r), (rate + slack) * (far - r)) - low
        low = wrap(phi + low)
        begin = np.searchsorted(phis, low)
        for slot in range(begin, begin + size):
            n, lap = (slot, 0.0) if slot < size else (slot - size, 2 * math.pi)
            if phis[n] + lap > low + width:
                break
            rise = radii[n] - r
            if rise < MIN_RISE:
                continue
            slope = (zs[n] - z) / rise
            if depth == 1:
                fits = abs(z - slope * r) < SEED_MAX_Z0 and shape_agrees(hits, b, slope)
            else:
                fits = abs(slope - cot) < (0.016 + 0.01 / rise) * math.sqrt(1 + cot * cot)
            if fits and shape_agrees(hits, first + n, slope) and abs(wrap(phis[n] - phi) - rate * rise) < slack * rise:
                rows.append(row)
                added.append(first + n)
    return np.array(rows, np.int64), np.array(added, np.int64)


def extend_chains(hits: Floats, chains: Ints, first: int, last: int) -> Ints:
    if first == last:
        return np.empty((0, chains.shape[1] + 1), np.int64)
    rows, added = continuations(hits, chains, first, last)
    return np.column_stack([chains[rows], added])
