"""Follows particles through the tracker. A crossing is a row: sensor, particle, local position and local slopes."""

import math

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats
from validation.compiled import compiled, inlined
from validation.tracker.grid import MAX_STEP, cell_indices, cell_number
from validation.tracker.helix import BEND, MAX_TURN, Vector, advance
from validation.tracker.material import add_services, cross_material
from validation.tracker.particles import COLLISION, PARTICLE_COLUMNS, PDG, PROCESS, PX, PY, PZ, X, Y, Z, charge_of
from validation.tracker.secondaries import Births, decay, mean_decay_path
from validation.tracker.sensors import SENSOR_MATERIAL, Detector

CROSSING_COLUMNS = 6
SENSOR, PARTICLE, U, V, SLOPE_U, SLOPE_V = range(CROSSING_COLUMNS)
TRACKER_RADIUS, TRACKER_HALF_LENGTH = 116.0, 280.0
MAX_PATH, MAX_STEPS = 1500.0, 2500

Crossings = list[tuple[float, float, float, float, float, float]]


@inlined
def project(axes: Floats, row: int, vector: Vector) -> float:
    return float(axes[row, 0] * vector[0] + axes[row, 1] * vector[1] + axes[row, 2] * vector[2])


@inlined
def relative(points: Floats, row: int, at: Vector) -> Vector:
    return at[0] - points[row, 0], at[1] - points[row, 1], at[2] - points[row, 2]


@inlined
def first_sensor(
    detector: Detector, levels: Floats, at: Vector, heading: Vector, turn: float, step: float, previous: int
) -> tuple[int, float, float, float]:
    """The sensor that the step meets first, or -1; the path to it; and u and v there."""
    centre, normal, half_size = detector.centre, detector.normal, detector.half_size
    end, _ = advance(at, heading, turn, step)
    i, j, k = cell_indices((at[0] + end[0]) / 2, (at[1] + end[1]) / 2, (at[2] + end[2]) / 2)
    cell = cell_number(i, j, k)
    found, path, u, v = -1, step, 0.0, 0.0
    for slot in range(detector.cell_start[cell], detector.cell_start[cell + 1]):
        sensor = detector.cell_sensor[slot]
        before, after = project(normal, sensor, at) - levels[sensor], project(normal, sensor, end) - levels[sensor]
        if before * after >= 0 or sensor == previous:
            continue
        # The chord gives a first guess, and one step of Newton's method corrects it.
        guess = step * before / (before - after)
        point, slope = advance(at, heading, turn, guess)
        guess -= project(normal, sensor, relative(centre, sensor, point)) / project(normal, sensor, slope)
        if 0 < guess < path:
            offset = relative(centre, sensor, advance(at, heading, turn, guess)[0])
            local_u, local_v = project(detector.axis_u, sensor, offset), project(detector.axis_v, sensor, offset)
            if abs(local_u) < half_size[sensor, 0] and abs(local_v) < half_size[sensor, 1]:
                found, path, u, v = sensor, guess, local_u, local_v
    return found, path, u, v


@compiled
def follow(rng: Generator, detector: Detector, levels: Floats, born: Births, index: int, crossings: Crossings) -> None:
    """Takes one particle to its end, and appends its daughters and crossings."""
    x, y, z, px, py, pz, code, _ = born[index]
    pdg, p = int(code), math.sqrt(px * px + py * py + pz * pz)
    at, heading, charge = (x, y, z), (px / p, py / p, pz / p), charge_of(pdg)
    decay_path = mean_decay_path(pdg, p) * rng.standard_exponential()
    travelled, sensor = 0.0, -1
    for _ in range(MAX_STEPS):
        if at[0] ** 2 + at[1] ** 2 > TRACKER_RADIUS**2 or abs(at[2]) > TRACKER_HALF_LENGTH:
            return
        turn = -charge * BEND / p
        step = min(MAX_STEP, MAX_TURN / max(abs(turn), 1e-9), decay_path - travelled)
        sensor, path, u, v = first_sensor(detector, levels, at, heading, turn, step, sensor)
        at, heading = advance(at, heading, turn, path)
        travelled, x0 = travelled + path, 0.0
        if sensor >= 0:
            cosine = project(detector.normal, sensor, heading)
            cosine = math.copysign(max(abs(cosine), 0.05), cosine)
            x0 = SENSOR_MATERIAL[detector.kind[sensor]] / max(abs(cosine), 0.15)
            if charge != 0:
                slope_u = project(detector.axis_u, sensor, heading) / cosine
                slope_v = project(detector.axis_v, sensor, heading) / cosine
                crossings.append((float(sensor), float(index), u, v, slope_u, slope_v))
        x0 = add_services(x0, at, path)
        if x0 > 1e-6:
            heading, p = cross_material(rng, born, at, heading, p, pdg, x0)
        if p == 0 or travelled > MAX_PATH:
            return
        if travelled >= decay_path - 1e-9:
            decay(rng, born, at, heading, p, pdg)
            return


@compiled
def transport(rng: Generator, detector: Detector, primaries: Floats) -> tuple[Floats, Floats]:
    """The particles with all their descendants, and their crossings."""
    levels = (detector.normal * detector.centre).sum(axis=1)
    born = [(r[X], r[Y], r[Z], r[PX], r[PY], r[PZ], r[PDG], r[PROCESS]) for r in primaries]
    collisions = [r[COLLISION] for r in primaries]
    crossings = [(0.0, 0.0, 0.0, 0.0, 0.0, 0.0) for _ in range(0)]  # empty, with a type that Numba can see
    index = 0
    while index < len(born):
        follow(rng, detector, levels, born, index, crossings)
        while len(collisions) < len(born):
            collisions.append(collisions[index])
        index += 1
    rows = np.empty((len(born), PARTICLE_COLUMNS))
    for n, birth in enumerate(born):
        for column in range(PDG + 1):
            rows[n, column] = birth[column]
        rows[n, COLLISION], rows[n, PROCESS] = collisions[n], birth[-1]
    table = np.empty((len(crossings), CROSSING_COLUMNS))
    for n, crossing in enumerate(crossings):
        for column in range(CROSSING_COLUMNS):
            table[n, column] = crossing[column]
    return rows, table
