"""The collisions that simulate_collisions writes, and their mixing into a bunch crossing."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from validation.arrays import Array, Floats, Ints
from validation.tracker.particles import DECAY, PRIMARY

# The records of collision.hpp.
HEADER = np.dtype([("particles", "i4"), ("deposits", "i4"), ("vertex", "3f4")])
PARTICLE = np.dtype([("vertex", "3f4"), ("momentum", "3f4"), ("pdg", "i4"), ("charge", "i4"), ("process", "i4")])
DEPOSIT = np.dtype(
    [("sensor", "i4"), ("particle", "i4"), ("entry", "3f4"), ("exit", "3f4"), ("energy", "f4"), ("delay", "f4")]
)
READ_OUT_WINDOW = 12.5


class Collision(NamedTuple):
    vertex: Floats
    particles: Array
    deposits: Array


def read_collisions(path: Path) -> list[Collision]:
    data, at = path.read_bytes(), 0
    collisions: list[Collision] = []

    def take(record: np.dtype[np.void], count: int) -> Array:
        nonlocal at
        start, at = at, at + count * record.itemsize
        if not start <= at <= len(data):
            raise ValueError(f"{path} is cut off in collision {len(collisions)}, or is not from simulate_collisions")
        return np.frombuffer(data, record, count, start)

    while at < len(data):
        particles, deposits, vertex = take(HEADER, 1)[0]
        collisions.append(Collision(vertex, take(PARTICLE, int(particles)), take(DEPOSIT, int(deposits))))
    return collisions


def deal(rng: Generator, library: list[Collision]) -> Iterator[Collision]:
    """No collision returns before all were used."""
    return itertools.cycle([library[n] for n in rng.permutation(len(library))])


def mix(collisions: list[Collision]) -> tuple[Floats, Ints, Array]:
    """The table of particles, their charges, and the deposits.

    Late deposits of the hard scatter are dropped. Those of pile-up stay without truth, in place of the ones that
    earlier bunch crossings would leave.
    """
    counts = [len(collision.particles) for collision in collisions]
    numbers = np.arange(len(collisions))
    particles = np.concatenate([collision.particles for collision in collisions])
    deposits = np.concatenate([collision.deposits for collision in collisions])
    born_in, left_by = np.repeat(numbers, counts), np.repeat(numbers, [len(c.deposits) for c in collisions])
    late, first = deposits["delay"] > READ_OUT_WINDOW, np.cumsum([0, *counts])[left_by]
    deposits["particle"] = np.where(late | (deposits["particle"] < 0), -1, deposits["particle"] + first)
    # Geant4 takes the daughters of Pythia's own decays for primaries.
    flown = (particles["vertex"] != np.array([collision.vertex for collision in collisions])[born_in]).any(axis=1)
    process = np.where(flown & (particles["process"] == PRIMARY), DECAY, particles["process"])
    rows = np.column_stack([particles["vertex"], particles["momentum"], particles["pdg"], born_in, process])
    return rows, particles["charge"], deposits[~late | (left_by > 0)]
