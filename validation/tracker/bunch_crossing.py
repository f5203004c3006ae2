"""A hard scatter with its pile-up and soft background."""

import math

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats
from validation.tracker.hadrons import jet, soft_collision
from validation.tracker.particles import COLLISION, ELECTRON, IONISATION, MIN_TRUTH_PT, particles
from validation.tracker.sensors import PIXEL, Detector, to_global
from validation.tracker.workloads import WORKLOADS

BEAM_SIGMA = (0.001, 0.001, 4.3)
AFTERGLOW_PER_COLLISION = 55.0  # tuned so that LST builds as many triplets as in CMS's simulation


def afterglow(rng: Generator, detector: Detector, collisions: float) -> Floats:
    """Soft electrons born in the outer sensors, with no truth record.

    They stand in for what is not simulated: calorimeter albedo, neutron capture and earlier bunch crossings.
    """
    weight = (detector.kind != PIXEL) / np.hypot(detector.centre[:, 0], detector.centre[:, 1]) ** 1.5
    weight *= np.where(detector.normal[:, 2] > 0.999, 0.5, 1.0)  # fewer in the discs
    count = rng.poisson(AFTERGLOW_PER_COLLISION * collisions)
    sensor = rng.choice(len(weight), count, p=weight / weight.sum())
    u, v = rng.uniform(-1, 1, (2, count)) * detector.half_size[sensor].T
    vertex = to_global(detector, sensor, u, v) + rng.normal(0, 0.1, (count, 1)) * detector.normal[sensor]
    pt = np.exp(rng.uniform(math.log(0.002), math.log(MIN_TRUTH_PT), count))
    eta, phi = np.arctanh(rng.uniform(-0.95, 0.95, count)), rng.uniform(-np.pi, np.pi, count)
    rows = particles(vertex, pt, eta, phi, np.full(count, ELECTRON), IONISATION)
    rows[:, COLLISION] = collisions
    return rows


def minimum_bias(rng: Generator, vertex: Floats) -> Floats:
    activity = rng.gamma(1.4, 1 / 1.4)
    soft = soft_collision(rng, vertex, 0.95 * activity)
    mini_jets = [
        jet(rng, vertex, 4 * (1 + rng.pareto(3.5)), rng.uniform(-4, 4), rng.uniform(-np.pi, np.pi))
        for _ in range(rng.poisson(0.3 * activity))
    ]
    return np.concatenate([soft, *mini_jets])


def generate(rng: Generator, detector: Detector, workload: str, pileup: float) -> tuple[Floats, Floats]:
    """The particles and the collision points. Collision 0 is the hard scatter."""
    vertices = rng.normal(0, BEAM_SIGMA, (1 + rng.poisson(pileup), 3))
    parts = [WORKLOADS[workload](rng, vertices[0]), *(minimum_bias(rng, vertex) for vertex in vertices[1:])]
    for collision, rows in enumerate(parts):
        rows[:, COLLISION] = collision
    return np.concatenate([*parts, afterglow(rng, detector, len(vertices) - 1)]), vertices
