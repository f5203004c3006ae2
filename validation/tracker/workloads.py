"""The hard scatters that can be asked for."""

import math

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats
from validation.tracker.hadrons import displaced_decay, jet, soft_collision
from validation.tracker.particles import DECAY, ELECTRON, MUON, Z, particles, with_random_sign

MUONS = 10


def from_half_to_fifty(rng: Generator) -> Floats:
    return np.exp(rng.uniform(math.log(0.5), math.log(50), MUONS))


def muon_gun(rng: Generator, vertex: Floats) -> Floats:
    """Prompt muons, with pT log-uniform from 0.5 to 50 GeV and |eta| < 2.5."""
    pt = from_half_to_fifty(rng)
    eta, phi = rng.uniform(-2.5, 2.5, MUONS), rng.uniform(-np.pi, np.pi, MUONS)
    return particles(vertex, pt, eta, phi, with_random_sign(rng, np.full(MUONS, MUON)))


def displaced_muon_gun(rng: Generator, vertex: Floats) -> Floats:
    """Such muons with |eta| < 2, born at radii log-uniform from 0.5 to 50 cm and heading roughly outwards."""
    pt = from_half_to_fifty(rng)
    eta, phi = rng.uniform(-2.0, 2.0, MUONS), rng.uniform(-np.pi, np.pi, MUONS)
    radius = from_half_to_fifty(rng)
    origin = np.column_stack([radius * np.cos(phi), radius * np.sin(phi), vertex[Z] + rng.uniform(-15, 15, MUONS)])
    pdg = with_random_sign(rng, np.full(MUONS, MUON))
    return particles(origin, pt, eta, phi + rng.normal(0, 0.3, MUONS), pdg, DECAY)


def underlying_event(rng: Generator, vertex: Floats) -> Floats:
    return soft_collision(rng, vertex, 2.2 * rng.gamma(6, 1 / 6))


def top_pair(rng: Generator, vertex: Floats) -> Floats:
    """Like a semileptonic top pair, plus four long-lived decays that populate the displaced bins."""
    parts = [underlying_event(rng, vertex)]
    for index in range(4 + rng.poisson(1.5)):
        pt, eta, phi = 20 + rng.gamma(1.5, 35), rng.normal(0, 1.4), rng.uniform(-np.pi, np.pi)
        parts.append(jet(rng, vertex, pt, eta, phi, bottom=index < 2))
    lepton = with_random_sign(rng, rng.choice((ELECTRON, MUON), 1))
    parts.append(
        particles(vertex, 10 + rng.gamma(2, 20, 1), rng.normal(0, 1.2, 1), rng.uniform(-np.pi, np.pi, 1), lepton)
    )
    for _ in range(4):
        flight = math.exp(rng.uniform(math.log(2), math.log(50)))
        eta, phi = rng.uniform(-1.2, 1.2), rng.uniform(-np.pi, np.pi)
        parts.append(displaced_decay(rng, vertex, flight, 8 + rng.exponential(12), eta, phi, prongs=4, kt=0.6))
    return np.concatenate(parts)


def dense_jets(rng: Generator, vertex: Floats) -> Floats:
    """Two back-to-back jets of 1 to 2 TeV with |eta| < 1.8."""
    pt, phi = rng.uniform(1000, 2000), rng.uniform(-np.pi, np.pi)
    jets = [jet(rng, vertex, pt, rng.uniform(-1.8, 1.8), phi + turn) for turn in (0, np.pi)]
    return np.concatenate([underlying_event(rng, vertex), *jets])


WORKLOADS = {"muons": muon_gun, "displaced": displaced_muon_gun, "ttbar": top_pair, "jets": dense_jets}
