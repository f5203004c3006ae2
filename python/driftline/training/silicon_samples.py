"""What each network of tracking from hits alone should have answered."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from driftline.silicon import Samples

Numbers = NDArray[np.int64]

# A candidate counts wholly as true from this purity on, and less so down to a half.
PURE = 0.85


class Labelled(NamedTuple):
    features: NDArray[np.float32]
    answers: NDArray[np.float32]
    first_hits: Numbers


def number_particles(particle_ids: NDArray[np.uint64]) -> Numbers:
    """Counted from 1, with 0 still for noise."""
    return np.unique(np.concatenate([np.zeros(1, np.uint64), particle_ids]), return_inverse=True)[1][1:]


def majorities(particles: Numbers, lengths: Numbers) -> tuple[Numbers, Numbers]:
    """The commonest particle in each of some lists that follow each other, and how often it is there."""
    lists = np.repeat(np.arange(len(lengths)), lengths)
    pairs, counts = np.unique((lists << 32 | particles)[particles > 0], return_counts=True)
    order = np.argsort(counts, kind="stable")
    commonest, shared = np.zeros((2, len(lengths)), np.int64)
    commonest[pairs[order] >> 32] = pairs[order] & 0xFFFFFFFF
    shared[pairs[order] >> 32] = counts[order]
    return commonest, shared


def label(role: str, samples: Samples, particle_of_hit: Numbers) -> Labelled:
    starts = samples.starts[:-1].astype(np.int64)
    lengths = np.diff(samples.starts).astype(np.int64)
    particles = particle_of_hit[samples.hits]
    usable = np.ones(len(starts), bool)
    if role == "hit_classifier":
        commonest, shared = majorities(np.delete(particles, starts), lengths - 1)
        answers = 1.0 * (particles[starts] == commonest)
        usable = 2 * shared > lengths - 1  # A fake has no hits of its own.
    elif role == "seed_classifier":
        answers = 1.0 * (majorities(particles, lengths)[1] == lengths)
    else:
        commonest, shared = majorities(particles, lengths)
        matched = (2 * shared > lengths) & (2 * shared > np.bincount(particle_of_hit)[commonest])
        answers = matched * np.clip(shared / lengths / PURE, 0, 1) ** 2
    first_hits = samples.hits[starts].astype(np.int64)
    return Labelled(samples.features[usable], answers[usable].astype(np.float32), first_hits[usable])
