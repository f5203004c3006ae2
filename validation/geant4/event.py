"""An event from collisions: hits, seeds, and as much truth as scoring needs."""

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats, Ints
from validation.event_files import Branches
from validation.geant4.collisions import Collision, mix
from validation.geant4.deposits import afterglow_deposits, as_crossings
from validation.geant4.strips import GEV_PER_ELECTRON, PIXEL_THRESHOLD, outer_clusters
from validation.tracker.branches import hit_branches, places_in, seed_branches, sim_hit_branches, truth_branches
from validation.tracker.clusters import Clusters, pixel_clusters
from validation.tracker.helix import closest_approach
from validation.tracker.particles import COLLISION, MIN_TRUTH_PT, PDG, pt_of
from validation.tracker.seeds import Seeds, find_seeds
from validation.tracker.sensors import PIXEL, SENSOR_EFFICIENCY, Detector

FIRST_NUCLEUS = 1_000_000_000  # of the PDG's codes
MIN_UNSEEN_PT = 0.5
POSITION_STEP = 2.0**-13  # 1.2 um, so that the low bits compress


def rounded(lengths: Floats) -> Floats:
    return np.round(lengths / POSITION_STEP) * POSITION_STEP


def only_on_seeds(pixels: Clusters, seeds: Seeds) -> tuple[Clusters, Seeds]:
    used, sizes = np.unique(seeds.hits[seeds.hits >= 0]), np.diff(pixels.offsets)
    members = pixels.crossings[np.repeat(np.isin(np.arange(len(sizes)), used), sizes)]
    kept = Clusters(pixels.sensor[used], pixels.position[used], np.cumsum(np.append(0, sizes[used])), members)
    return kept, seeds._replace(hits=np.where(seeds.hits < 0, -1, np.searchsorted(used, seeds.hits)))


def recorded_particles(rows: Floats, with_deposits: Ints, with_written_hits: Ints) -> Ints:
    """Those that made a written hit, and all but nuclei that a score could count."""
    index, pt = np.arange(len(rows)), pt_of(rows)
    countable = (rows[:, COLLISION] == 0) | (np.isin(index, with_deposits) & (pt > MIN_UNSEEN_PT))
    wanted = np.isin(index, with_written_hits) | (countable & (rows[:, PDG] < FIRST_NUCLEUS))
    return np.flatnonzero(wanted & (pt > MIN_TRUTH_PT))


def read_out(rng: Generator, detector: Detector, collisions: list[Collision], afterglow: float) -> Branches:
    rows, charge, deposits = mix(collisions)
    if len(deposits) and deposits["sensor"].max() >= len(detector.kind):
        raise ValueError("the collisions were simulated in a tracker with more sensors than --geometry has")
    if afterglow:
        deposits = np.concatenate([deposits, afterglow_deposits(rng, detector, afterglow * (len(collisions) - 1))])
    sensor, particle = deposits["sensor"], deposits["particle"]
    kind, crossings = detector.kind[sensor], as_crossings(detector, deposits)
    seen = rng.random(len(kind)) < SENSOR_EFFICIENCY[kind]
    outer = outer_clusters(rng, detector, deposits, np.flatnonzero(seen & (kind != PIXEL)))
    seen &= deposits["energy"] > PIXEL_THRESHOLD * GEV_PER_ELECTRON
    pixels = pixel_clusters(rng, detector, crossings, np.flatnonzero(seen & (kind == PIXEL)))
    pixels, seeds = only_on_seeds(pixels, find_seeds(rng, detector, pixels, crossings))

    linked = np.concatenate([outer.crossings, pixels.crossings])
    kept = recorded_particles(rows, particle, particle[linked])
    linked = linked[np.isin(particle[linked], kept)]
    sim_hits = linked[np.sort(np.unique(linked, return_index=True)[1])]  # in the order of the hits
    sim_hit_of_deposit = places_in(sim_hits, len(deposits))
    _, dxy, dz = closest_approach(rows[kept], np.sign(charge[kept]))
    collision_points = np.array([collision.vertex for collision in collisions])
    return {
        **hit_branches("ph2_", detector, outer._replace(position=rounded(outer.position)), sim_hit_of_deposit),
        **hit_branches("pix_", detector, pixels._replace(position=rounded(pixels.position)), sim_hit_of_deposit),
        **seed_branches(seeds),
        **truth_branches(rows[kept], charge[kept], rounded(dxy), rounded(dz), collision_points),
        **sim_hit_branches(detector, np.searchsorted(kept, particle[sim_hits]), sensor[sim_hits]),
    }
