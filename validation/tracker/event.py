"""An event in four steps: particles, their crossings of the sensors, clusters, and seeds."""

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats, Ints
from validation.event_files import Branches
from validation.tracker.branches import (
    hit_branches,
    places_in,
    positions,
    seed_branches,
    sim_hit_branches,
    truth_branches,
)
from validation.tracker.bunch_crossing import generate
from validation.tracker.clusters import outer_clusters, pixel_clusters
from validation.tracker.helix import closest_approach
from validation.tracker.particles import COLLISION, MIN_TRUTH_PT, charges_of, pt_of
from validation.tracker.seeds import find_seeds
from validation.tracker.sensors import PIXEL, SENSOR_EFFICIENCY, Detector, to_global
from validation.tracker.transport import PARTICLE, SENSOR, U, V, transport


def recorded_particles(rows: Floats, charge: Ints, crossed_by: Ints) -> Ints:
    """Those that crossed a sensor, and all charged ones of the hard scatter, by collision."""
    wanted = (np.bincount(crossed_by, minlength=len(rows)) > 0) | ((charge != 0) & (rows[:, COLLISION] == 0))
    kept = np.flatnonzero(wanted & (pt_of(rows) > MIN_TRUTH_PT))
    return kept[np.argsort(rows[kept, COLLISION], kind="stable")]


def simulate(rng: Generator, detector: Detector, workload: str, pileup: float, sim_hit_positions: bool) -> Branches:
    primaries, collision_points = generate(rng, detector, workload, pileup)
    rows, crossings = transport(rng, detector, primaries)
    sensor, particle = (crossings[:, column].astype(np.int64) for column in (SENSOR, PARTICLE))
    kind = detector.kind[sensor]
    seen = rng.random(len(kind)) < SENSOR_EFFICIENCY[kind]
    outer = outer_clusters(detector, crossings, np.flatnonzero(seen & (kind != PIXEL)))
    pixels = pixel_clusters(rng, detector, crossings, np.flatnonzero(seen & (kind == PIXEL)))
    seeds = find_seeds(rng, detector, pixels, crossings)

    charge = charges_of(rows)
    kept = recorded_particles(rows, charge, particle)
    owner = places_in(kept, len(rows))[particle]
    sim_hits = np.flatnonzero(owner >= 0)
    sim_hits = sim_hits[np.lexsort((crossings[sim_hits, U], sensor[sim_hits]))]
    sim_hit_of_crossing = places_in(sim_hits, len(crossings))
    _, dxy, dz = closest_approach(rows[kept], charge[kept])
    branches = {
        **hit_branches("ph2_", detector, outer, sim_hit_of_crossing),
        **hit_branches("pix_", detector, pixels, sim_hit_of_crossing),
        **seed_branches(seeds),
        **truth_branches(rows[kept], charge[kept], dxy, dz, collision_points),
        **sim_hit_branches(detector, owner[sim_hits], sensor[sim_hits]),
    }
    if sim_hit_positions:
        u, v = crossings[sim_hits, U], crossings[sim_hits, V]
        branches |= positions("simhit_", to_global(detector, sensor[sim_hits], u, v))
    return branches
