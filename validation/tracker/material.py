"""The passive material, and what matter does to a particle."""

import math

from numpy.random import Generator

from validation.compiled import compiled
from validation.tracker.helix import Vector
from validation.tracker.particles import BREMSSTRAHLUNG, CONVERSION, ELECTRON, IONISATION, PHOTON, charge_of, mass_of
from validation.tracker.secondaries import MIN_KINETIC, Births, deflect, emit, shower

GRAMS_PER_X0 = 30.0  # g/cm2 in a radiation length of the average material
INTERACTIONS_PER_X0 = 0.33
HIGHLAND_SCALE = 0.0136
LOSS_PER_GRAM = 0.0017  # at minimum ionisation
FIRST_HADRON = 100  # of the PDG's codes

# r from, r to, |z| from, |z| to, and radiation lengths per cm.
SERVICES = (
    (3.0, 16.0, 20.5, 23.5, 0.010),  # pixel barrel end flange
    (17.0, 20.5, 0.0, 22.0, 0.004),  # support tube
    (17.0, 20.5, 22.0, 165.0, 0.010),  # pixel service cylinder
    (27.0, 30.0, 165.0, 280.0, 0.010),
    (21.0, 112.0, 122.0, 127.0, 0.010),  # outer barrel end flange
    (57.0, 61.0, 0.0, 122.0, 0.004),  # tube between the PS and 2S barrels
)


@compiled
def add_services(x0: float, at: Vector, path: float) -> float:
    radius, depth = math.sqrt(at[0] ** 2 + at[1] ** 2), abs(at[2])
    for r_from, r_to, z_from, z_to, density in SERVICES:
        if r_from < radius < r_to and z_from <= depth < z_to:
            x0 += density * path
    return x0


@compiled
def cross_material(
    rng: Generator, born: Births, at: Vector, heading: Vector, p: float, pdg: int, x0: float
) -> tuple[Vector, float]:
    """The heading and momentum after x0 radiation lengths. The momentum is 0 if the particle ends."""
    code, mass = abs(pdg), mass_of(pdg)
    energy = math.hypot(p, mass)
    if code == PHOTON:
        if rng.random() > 7 / 9 * x0 * p / (p + 0.015):
            return heading, p
        share = rng.random()
        emit(born, at, heading, p * share, ELECTRON, CONVERSION)
        emit(born, at, heading, p * (1 - share), -ELECTRON, CONVERSION)
        return heading, 0.0
    if code > FIRST_HADRON and energy - mass > 0.05 and rng.random() < INTERACTIONS_PER_X0 * x0:
        shower(rng, born, at, heading, energy - mass)
        return heading, 0.0
    if charge_of(pdg) == 0:
        return heading, p
    beta = p / energy
    width = HIGHLAND_SCALE / (beta * p) * math.sqrt(x0) * (1 + 0.038 * math.log(x0))
    width *= 2.5 if rng.random() < 0.02 else 1.0  # the tail of single scatters
    heading = deflect(rng, heading, width * math.sqrt(2 * rng.standard_exponential()))
    energy -= LOSS_PER_GRAM * GRAMS_PER_X0 * x0 / beta**1.7 * (0.8 + 0.2 * rng.standard_exponential())
    if p > 3 * mass and rng.random() < 7.7e-5 * GRAMS_PER_X0 * x0 / MIN_KINETIC:
        delta_ray = min(MIN_KINETIC / (1 - rng.random()), 0.001 * (p / mass) ** 2, 0.5 * p)
        angle = math.acos(math.sqrt(delta_ray / (delta_ray + 0.00102)))
        emit(born, at, deflect(rng, heading, angle), delta_ray + 0.0005, ELECTRON, IONISATION)
        energy -= delta_ray
    if code == ELECTRON and energy > 0:
        radiated = energy * (1 - math.exp(-rng.standard_gamma(x0 / math.log(2))))  # Bethe and Heitler
        emit(born, at, heading, radiated, PHOTON, BREMSSTRAHLUNG)
        energy -= radiated
    return heading, math.sqrt(energy**2 - mass**2) if energy > mass + MIN_KINETIC / 2 else 0.0
