"""Pixel seeds. The search never sees the truth, so its fakes, duplicates and losses follow from the hit density."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from validation.arrays import Floats, Ints
from validation.tracker.clusters import Clusters
from validation.tracker.particles import pt_of
from validation.tracker.seed_fit import CHI2, fit_chains
from validation.tracker.seed_search import LAYER, PHI, SEED_MIN_PT, extend_chains
from validation.tracker.sensors import PIXEL_BARRELS, PIXEL_DISCS, Detector
from validation.tracker.transport import SLOPE_U, SLOPE_V

Layers = tuple[int, ...]

INITIAL_STEP, HIGH_PT_TRIPLET_STEP, LOW_PT_QUAD_STEP = 4, 22, 23  # CMS's tracking iterations
INITIAL_STEP_MIN_PT, TRIPLET_MIN_PT = 0.6, 0.7
QUAD_MAX_CHI2, TRIPLET_MAX_CHI2 = 20.0, 6.0
# The share kept of the triplets with a hit on a quadruplet. It stands in for the masking between iterations.
REDUNDANT_TRIPLET_SURVIVAL = 0.15
# In the barrel and at +z. Those with a disc are mirrored.
QUAD_LAYERS: list[Layers] = [(0, 1, 2, 3), (0, 1, 2, 4), (0, 1, 4, 5), (0, 4, 5, 6)]
QUAD_LAYERS += [(disc, disc + 1, disc + 2, disc + 3) for disc in (4, 6, 8, 10)]
TRIPLET_LAYERS: list[Layers] = [(0, 1, 2), (1, 2, 3), (0, 2, 3), (0, 1, 3), (1, 2, 4), (0, 1, 4), (1, 4, 5), (0, 4, 5)]
TRIPLET_LAYERS += [(0, 5, 6), *((disc, disc + 1, disc + 2) for disc in (4, 5, 7, 9))]


class Seeds(NamedTuple):
    hits: Ints  # four for each, padded with -1
    state: Floats
    iteration: Ints


def usable_hits(rng: Generator, detector: Detector, pixels: Clusters, crossings: Floats) -> tuple[Floats, Ints]:
    """The table of hits whose cluster shape suits a stiff track, and the index of each among the pixels."""
    leading = crossings[pixels.crossings[pixels.offsets[:-1]]]
    layer, (x, y, _) = detector.pixel_layer[pixels.sensor], pixels.position.T
    shape = np.abs(leading[:, SLOPE_V]) + rng.normal(0, 0.3, len(x))
    hits = np.column_stack([pixels.position, np.hypot(x, y), np.arctan2(y, x), shape, layer])
    usable = np.flatnonzero((np.abs(leading[:, SLOPE_U]) < 1.0) & ((layer < PIXEL_BARRELS) | (shape < 1.8)))
    usable = usable[np.lexsort((hits[usable, PHI], layer[usable]))]
    return hits[usable], usable


def on_both_sides(layer_sets: list[Layers]) -> list[Layers]:
    with_discs = [layers for layers in layer_sets if layers[-1] >= PIXEL_BARRELS]
    return layer_sets + [tuple(n + PIXEL_DISCS * (n >= PIXEL_BARRELS) for n in layers) for layers in with_discs]


def find_seeds(rng: Generator, detector: Detector, pixels: Clusters, crossings: Floats) -> Seeds:
    hits, pixel_of = usable_hits(rng, detector, pixels, crossings)
    layer_start = np.searchsorted(hits[:, LAYER], np.arange(PIXEL_BARRELS + 2 * PIXEL_DISCS + 1))

    @cache
    def chains_on(layers: Layers) -> Ints:
        first, last = layer_start[layers[-1]], layer_start[layers[-1] + 1]
        if len(layers) == 1:
            return np.arange(first, last).reshape(-1, 1)
        return extend_chains(hits, chains_on(layers[:-1]), first, last)

    def search(layer_sets: list[Layers], max_chi2: float, min_pt: float) -> tuple[Ints, Floats]:
        chains = np.concatenate([chains_on(layers) for layers in on_both_sides(layer_sets)])
        states = fit_chains(hits, chains)
        good = (states[:, CHI2] < max_chi2) & (pt_of(states) > min_pt)
        return pixel_of[chains[good]], states[good]

    quads, quad_states = search(QUAD_LAYERS, QUAD_MAX_CHI2, SEED_MIN_PT)
    triplets, triplet_states = search(TRIPLET_LAYERS, TRIPLET_MAX_CHI2, TRIPLET_MIN_PT)
    keep = ~np.isin(triplets, quads).any(axis=1) | (rng.random(len(triplets)) < REDUNDANT_TRIPLET_SURVIVAL)
    quad_iteration = np.where(pt_of(quad_states) < INITIAL_STEP_MIN_PT, LOW_PT_QUAD_STEP, INITIAL_STEP)
    iteration = np.append(quad_iteration, np.full(keep.sum(), HIGH_PT_TRIPLET_STEP))
    chains = np.concatenate([quads, np.pad(triplets[keep], ((0, 0), (0, 1)), constant_values=-1)])
    order = np.argsort(iteration, kind="stable")
    return Seeds(chains[order], np.concatenate([quad_states, triplet_states[keep]])[order], iteration[order])
