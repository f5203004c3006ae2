"""Fits a helix to a chain of pixel hits: a circle through three of them, and a Kalman filter on the residuals."""

import math

import numpy as np

from validation.arrays import Floats, Ints
from validation.compiled import compiled
from validation.tracker.helix import BEND
from validation.tracker.material import HIGHLAND_SCALE
from validation.tracker.particles import X, Y, Z
from validation.tracker.seed_search import LAYER, SEED_MIN_PT
from validation.tracker.sensors import PIXEL, PIXEL_BARRELS, PIXEL_SIGMA, SENSOR_MATERIAL

# The columns after X to PZ in a fitted state.
CHARGE, PT_ERROR, ETA_ERROR, CHI2 = 6, 7, 8, 9
# Those of a point to be filtered.
PATH, OFFSET, VARIANCE, KINK_VARIANCE = range(4)
D0_PRIOR = 0.03


@compiled
def half_turn(curvature: float, chord: float) -> float:
    return math.asin(max(-1.0, min(1.0, curvature * chord / 2)))


@compiled
def filter_parabola(points: Floats, bend_variance: float) -> tuple[float, float, float, float, float]:
    """The final slope and second derivative, their variances, and the chi-square.

    The state is the offset y, slope t and second derivative c; two letters name an element of its covariance.
    """
    y, t, c = points[0, OFFSET], 0.0, 0.0
    yy, yt, yc, tt, tc, cc = points[0, VARIANCE], 0.0, 0.0, 1.0, 0.0, bend_variance
    chi2 = 0.0
    for n in range(1, len(points)):
        s = points[n, PATH] - points[n - 1, PATH]
        h = s * s / 2
        y, t = y + s * t + h * c, t + s * c
        yy += 2 * s * yt + 2 * h * yc + s * s * tt + 2 * s * h * tc + h * h * cc
        yt += s * tt + h * tc + s * (yc + s * tc + h * cc)
        yc += s * tc + h * cc
        tt, tc = tt + 2 * s * tc + s * s * cc, tc + s * cc
        residual, total = points[n, OFFSET] - y, yy + points[n, VARIANCE]
        chi2 += residual**2 / total
        y, t, c = y + yy * residual / total, t + yt * residual / total, c + yc * residual / total
        tt, tc, cc = tt - yt * yt / total + points[n, KINK_VARIANCE], tc - yt * yc / total, cc - yc * yc / total
        kept = points[n, VARIANCE] / total
        yy, yt, yc = yy * kept, yt * kept, yc * kept
    return t, c, tt, cc, chi2


@compiled
def residuals(hits: Floats, chain: Ints, k: float, phi: float, cot: float) -> tuple[Floats, Floats]:
    """The points across and along z, from the helix through the first hit. The beam line leads those across."""
    first, stretch = hits[chain[0]], math.hypot(1, cot)
    p = min(max(BEND / abs(k), SEED_MIN_PT), 20.0) * stretch
    across, along = np.zeros((len(chain) + 1, 4)), np.zeros((len(chain), 4))
    for n in range(len(chain) + 1):
        hit = hits[chain[max(n - 1, 0)]]
        dx, dy = (-first[X], -first[Y]) if n == 0 else (hit[X] - first[X], hit[Y] - first[Y])
        path = 2 * half_turn(k, math.hypot(dx, dy)) / k
        across[n, OFFSET] = dy * math.cos(phi) - dx * math.sin(phi) - k * (dx * dx + dy * dy) / 2
        if n == 0:
            across[n, PATH], across[n, VARIANCE] = -path, D0_PRIOR**2
            continue
        barrel = hit[LAYER] < PIXEL_BARRELS
        x0 = 1.3 * SENSOR_MATERIAL[PIXEL] * (stretch if barrel else stretch / max(abs(cot), 0.3))
        kink = (HIGHLAND_SCALE / p) ** 2 * x0
        across[n, PATH], across[n, VARIANCE] = path, (1.2 * PIXEL_SIGMA[0]) ** 2
        along[n - 1, PATH], along[n - 1, OFFSET] = path, hit[Z] - first[Z] - cot * path
        along[n - 1, VARIANCE] = (1.2 * PIXEL_SIGMA[1] * (1.0 if barrel else cot)) ** 2
        across[n, KINK_VARIANCE], along[n - 1, KINK_VARIANCE] = kink * stretch**2, kink * stretch**4
    return across, along


@compiled
def fit_seed(hits: Floats, chain: Ints) -> Floats:
    """The state at the last hit."""
    a, b, c = hits[chain[0]], hits[chain[len(chain) // 2]], hits[chain[-1]]
    span = math.hypot(c[X] - a[X], c[Y] - a[Y])
    sides = span * math.hypot(b[X] - a[X], b[Y] - a[Y]) * math.hypot(c[X] - b[X], c[Y] - b[Y])
    k = 2 * ((b[X] - a[X]) * (c[Y] - a[Y]) - (b[Y] - a[Y]) * (c[X] - a[X])) / sides
    k = math.copysign(max(abs(k), 1e-8), k)
    phi = math.atan2(c[Y] - a[Y], c[X] - a[X]) - half_turn(k, span)
    length = 2 * half_turn(k, span) / k
    cot = (c[Z] - a[Z]) / length
    across, along = residuals(hits, chain, k, phi, cot)
    turn, bend, _, bend_variance, chi2_across = filter_parabola(across, 1e-3)
    tilt, _, tilt_variance, _, chi2_along = filter_parabola(along, 0.0)
    eta_error = math.sqrt(abs(tilt_variance)) / math.hypot(1, cot)
    phi, k, cot = phi + k * length + turn, k + bend, cot + tilt
    pt = BEND / max(abs(k), 1e-6)
    pt_error = pt * pt * math.sqrt(abs(bend_variance)) / BEND
    px, py, charge = pt * math.cos(phi), pt * math.sin(phi), -math.copysign(1.0, k)
    return np.array([c[X], c[Y], c[Z], px, py, pt * cot, charge, pt_error, eta_error, chi2_across + chi2_along])


@compiled
def fit_chains(hits: Floats, chains: Ints) -> Floats:
    states = np.empty((len(chains), CHI2 + 1))
    for row in range(len(chains)):
        for column, value in enumerate(fit_seed(hits, chains[row])):
            states[row, column] = value
    return states
