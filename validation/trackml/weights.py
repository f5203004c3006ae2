"""The weights of hits in TrackML's throughput phase."""

import numpy as np
import pandas as pd

from validation.arrays import Floats
from validation.trackml.layout import is_first_generation

ORDER_WEIGHTS = [10, 8, 6, 5, 3, 3, 3, 5, 6]  # from the inside out, stretched to a track's length
SHORTEST, LONGEST = 4, 20


def hit_weights(truth: pd.DataFrame, particles: pd.DataFrame) -> Floats:
    """Primaries with four hits or more count, by their pT and by each hit's order in |z - vz|."""
    hits = truth[["particle_id", "tz"]].merge(particles, on="particle_id", how="left")
    rank = (hits.tz - hits.vz).abs().groupby(hits.particle_id).rank(method="first").fillna(1).to_numpy(int) - 1
    length = hits.nhits.fillna(0).clip(upper=LONGEST).to_numpy(int)
    by_order = np.zeros((LONGEST + 1, max(LONGEST, rank.max() + 1)))
    for n in range(SHORTEST, LONGEST + 1):
        row = np.interp(np.linspace(0, len(ORDER_WEIGHTS) - 1, n), range(len(ORDER_WEIGHTS)), ORDER_WEIGHTS)
        by_order[n, :n] = row / row.sum()
    by_pt = np.interp(np.hypot(hits.px, hits.py).fillna(0), [0.5, 3], [0.2, 1])
    weights = by_order[length, rank] * by_pt * is_first_generation(hits.particle_id)
    return np.asarray(weights / weights.sum())
