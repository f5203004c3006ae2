"""Particles born in flight, by decays and nuclear collisions."""

import math

from numpy.random import Generator

from validation.compiled import compiled
from validation.tracker.helix import Vector
from validation.tracker.particles import DECAY, HADRONIC, K_SHORT, KAON, LAMBDA, MUON, PHOTON, PION, PROTON, mass_of

# Vertex, momentum, species and process of each particle so far.
Births = list[tuple[float, float, float, float, float, float, float, float]]

MIN_KINETIC = 0.001  # Particles below this are dropped.
C_TAU = ((K_SHORT, 2.68), (LAMBDA, 7.89), (KAON, 371.0), (PION, 780.0))
NEUTRINO = PHOTON  # Only its lack of mass matters.


@compiled
def deflect(rng: Generator, heading: Vector, angle: float) -> Vector:
    """Turns a unit vector by `angle` in a random direction."""
    dx, dy, dz = heading
    around = 2 * math.pi * rng.random()
    transverse = max(math.hypot(dx, dy), 1e-12)
    a, b, c = math.sin(angle) * math.cos(around), math.sin(angle) * math.sin(around), math.cos(angle)
    return (
        c * dx + (a * dx * dz - b * dy) / transverse,
        c * dy + (a * dy * dz + b * dx) / transverse,
        c * dz - a * transverse,
    )


@compiled
def emit(born: Births, at: Vector, heading: Vector, p: float, pdg: int, process: int) -> None:
    if math.hypot(p, mass_of(pdg)) - mass_of(pdg) > MIN_KINETIC:
        born.append((at[0], at[1], at[2], p * heading[0], p * heading[1], p * heading[2], float(pdg), float(process)))


@compiled
def mean_decay_path(pdg: int, p: float) -> float:
    for species, c_tau in C_TAU:
        if abs(pdg) == species:
            return c_tau * p / mass_of(pdg)
    return 1e12


@compiled
def decay(rng: Generator, born: Births, at: Vector, heading: Vector, p: float, pdg: int) -> None:
    """A two-body decay to the main charged mode. Neutral modes leave nothing."""
    sign = 1 if pdg > 0 else -1
    if pdg == K_SHORT:
        first, second, branching = PION, -PION, 0.69
    elif abs(pdg) == LAMBDA:
        first, second, branching = sign * PROTON, -sign * PION, 0.64
    else:
        first, second, branching = -sign * MUON, NEUTRINO, 1.0
    if rng.random() > branching:
        return
    mass, m1, m2 = mass_of(pdg), mass_of(first), mass_of(second)
    rest_p = math.sqrt((mass**2 - (m1 + m2) ** 2) * (mass**2 - (m1 - m2) ** 2)) / (2 * mass)
    angle = math.acos(2 * rng.random() - 1)
    ux, uy, uz = deflect(rng, heading, angle)
    gamma = math.hypot(p, mass) / mass
    for code, k in ((first, rest_p), (second, -rest_p)):
        if code != NEUTRINO:
            boost = (gamma - 1) * k * math.cos(angle) + p / mass * math.hypot(k, mass_of(code))
            px, py, pz = k * ux + boost * heading[0], k * uy + boost * heading[1], k * uz + boost * heading[2]
            size = math.sqrt(px * px + py * py + pz * pz)
            emit(born, at, (px / size, py / size, pz / size), size, code, DECAY)


@compiled
def shower(rng: Generator, born: Births, at: Vector, heading: Vector, kinetic: float) -> None:
    """An inelastic collision with a nucleus: forward pions and photons, and slow protons."""
    count = 1 + rng.poisson(2.6 * math.log(1 + kinetic))
    shares = rng.standard_exponential(count)
    for share in shares / shares.sum():
        p = 0.75 * kinetic * share
        direction = deflect(rng, heading, math.atan2(0.25 * math.sqrt(2 * rng.standard_exponential()), p))
        choice = rng.random()
        emit(born, at, direction, p, PION if choice < 0.3 else -PION if choice < 0.6 else PHOTON, HADRONIC)
    for _ in range(rng.poisson(1.2)):
        p = min(0.15 + 0.2 * rng.standard_exponential(), math.sqrt(kinetic))
        emit(born, at, deflect(rng, heading, math.acos(2 * rng.random() ** 0.7 - 1)), p, PROTON, HADRONIC)
