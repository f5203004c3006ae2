"""The pieces of a proton collision: soft particles, jets and displaced decays."""

import math

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats, Ints
from validation.tracker.particles import (
    DECAY,
    K_LONG,
    K_SHORT,
    KAON,
    LAMBDA,
    NEUTRON,
    PHOTON,
    PION,
    PRIMARY,
    PROTON,
    mass_of,
    particles,
    with_random_sign,
)

# Each species, its yield for a charged particle, and the temperature of its Tsallis spectrum.
SPECIES = np.array([PION, KAON, PROTON, PHOTON, K_SHORT, K_LONG, NEUTRON, LAMBDA])
YIELDS = np.array([0.84, 0.105, 0.055, 0.95, 0.05, 0.05, 0.05, 0.03])
TEMPERATURES = np.array([0.145, 0.19, 0.21, 0.076, 0.19, 0.19, 0.21, 0.23])
TSALLIS_POWER = 7.0
CHARGED_PER_UNIT_ETA = 6.2
MAX_ETA = 4.8
B_HADRON_C_TAU, B_HADRON_MASS = 0.047, 5.3


def soft_collision(rng: Generator, vertex: Floats, activity: float) -> Floats:
    """Uncorrelated soft particles. An activity of 1 is the average inelastic collision."""
    count = rng.poisson(activity * CHARGED_PER_UNIT_ETA * 2 * MAX_ETA * float(YIELDS.sum()))
    eta = rng.uniform(-MAX_ETA, MAX_ETA, count)
    eta = eta[rng.random(count) < 1 - 0.04 * np.maximum(np.abs(eta) - 2, 0) ** 2]
    species = rng.choice(len(SPECIES), len(eta), p=YIELDS / YIELDS.sum())
    mass = np.array([mass_of(code) for code in SPECIES])[species]
    # A Tsallis spectrum is an exponential in mT whose inverse temperature is gamma distributed.
    slope = TEMPERATURES[species] * TSALLIS_POWER / rng.gamma(TSALLIS_POWER - 2 + mass / (mass + 0.3), size=len(eta))
    kinetic = slope * rng.gamma(1 + (rng.random(len(eta)) < slope / (slope + mass)))
    pt = np.sqrt(kinetic * (kinetic + 2 * mass)) * (1 - 0.012 * eta**2)
    phi = rng.uniform(-np.pi, np.pi, len(eta))
    return particles(vertex, pt, eta, phi, with_random_sign(rng, SPECIES[species]))


def spray(
    rng: Generator, vertex: Floats, pt: Floats, eta: float, phi: float, kt: Floats, pdg: Ints, process: int
) -> Floats:
    """Particles around an axis, each with momentum kt across it."""
    angle, around = 0.6 * np.tanh(kt / pt / 0.6), rng.uniform(0, 2 * np.pi, len(pt))
    etas, phis = eta + angle * np.cos(around), phi + angle * np.sin(around)
    return particles(vertex, pt, etas, phis, with_random_sign(rng, pdg), process)


def displaced_decay(
    rng: Generator, origin: Floats, flight: float, pt: float, eta: float, phi: float, prongs: int, kt: float
) -> Floats:
    """Charged pions from a neutral parent that flew the transverse distance `flight`."""
    vertex = origin + flight * np.array([math.cos(phi), math.sin(phi), math.sinh(eta)])
    shares = rng.dirichlet(np.full(prongs, 2.0))
    return spray(rng, vertex, pt * shares, eta, phi, rng.rayleigh(kt, prongs), np.full(prongs, PION), DECAY)


def jet(rng: Generator, vertex: Floats, pt: float, eta: float, phi: float, bottom: bool = False) -> Floats:
    """Hump-backed fragmentation: the hardest particles form a core about 1 GeV / pT wide."""
    parts = []
    if bottom:  # The b hadron takes 70% of the jet, and its charged daughters 60% of that.
        flight = rng.exponential(B_HADRON_C_TAU * 0.7 * pt / B_HADRON_MASS)
        parts.append(displaced_decay(rng, vertex, flight, 0.42 * pt, eta, phi, 2 + rng.poisson(3), 0.5))
        pt *= 0.3
    count = 2 + rng.poisson(rng.gamma(10, 0.1) * 2.0 * math.pow(pt, 0.38) * float(YIELDS.sum()))
    pdg = rng.choice(SPECIES, count, p=YIELDS / YIELDS.sum())
    weights = rng.lognormal(0, 0.5 + 0.15 * math.log(pt), count) * np.where(pdg == PHOTON, 0.5, 1)
    pts = pt * weights / weights.sum()
    kt = rng.lognormal(math.log(0.4), 0.8, count) * np.maximum(pts, 1) ** 0.2
    parts.append(spray(rng, vertex, pts, eta, phi, kt, pdg, PRIMARY))
    return np.concatenate(parts)
