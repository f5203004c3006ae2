"""Species, and the table of particles: a row holds vertex, momentum, species, collision and origin."""

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats, Ints
from validation.compiled import compiled

PARTICLE_COLUMNS = 9
X, Y, Z, PX, PY, PZ, PDG, COLLISION, PROCESS = range(PARTICLE_COLUMNS)
ELECTRON, MUON, PHOTON, K_LONG, PION, K_SHORT, KAON = 11, 13, 22, 130, 211, 310, 321
NEUTRON, PROTON, LAMBDA = 2112, 2212, 3122
# Geant4's process sub-types, as in simvtx_processType.
PRIMARY, IONISATION, BREMSSTRAHLUNG, CONVERSION, HADRONIC, DECAY = 0, 2, 3, 14, 121, 201
MIN_TRUTH_PT = 0.02  # Softer particles leave hits without a truth link.


@compiled
def mass_of(pdg: int) -> float:
    code = abs(pdg)
    for species, mass in ((PHOTON, 0.0), (ELECTRON, 0.000511), (MUON, 0.10566), (PION, 0.13957), (LAMBDA, 1.11568)):
        if code == species:
            return mass
    return 0.939 if code in (NEUTRON, PROTON) else 0.496


@compiled
def charge_of(pdg: int) -> int:
    code, sign = abs(pdg), 1 if pdg > 0 else -1
    if code in (ELECTRON, MUON):
        return -sign
    return sign if code in (PION, KAON, PROTON) else 0


def charges_of(rows: Floats) -> Ints:
    codes, species = np.unique(rows[:, PDG].astype(np.int64), return_inverse=True)
    return np.array([charge_of(code) for code in codes], np.int32)[species]


def pt_of(rows: Floats) -> Floats:
    return np.hypot(rows[:, PX], rows[:, PY])


def particles(vertex: Floats, pt: Floats, eta: Floats, phi: Floats, pdg: Ints, process: int = PRIMARY) -> Floats:
    rows = np.zeros((len(pt), PARTICLE_COLUMNS))
    rows[:, X : Z + 1] = vertex
    rows[:, PX], rows[:, PY], rows[:, PZ] = pt * np.cos(phi), pt * np.sin(phi), pt * np.sinh(eta)
    rows[:, PDG], rows[:, PROCESS] = pdg, process
    return rows


def with_random_sign(rng: Generator, pdg: Ints) -> Ints:
    return np.where(np.isin(pdg, (PHOTON, K_SHORT, K_LONG)), pdg, pdg * rng.choice((-1, 1), len(pdg)))
