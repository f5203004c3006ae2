"""What the simulation knows of its crossings and digits."""

import numpy as np

from validation.arrays import Array, Columns, Floats, Ints
from validation.tpc.signal import SHAPING_DELAY

MIN_LABELLED_CHARGE = 0.5


def describe(crossings: Columns, patch: Floats) -> Columns:
    total = patch.sum(axis=(1, 2))

    def width(profile: Floats) -> Floats:
        weights, cell = profile / np.maximum(total, 1e-9)[:, None], np.arange(profile.shape[1])
        return np.asarray(np.sqrt(np.maximum(weights @ cell**2 - (weights @ cell) ** 2, 0)), np.float32)

    return {
        "track": crossings["track"].astype(np.int32),
        "pad": crossings["pad"],
        "time": crossings["time"] + SHAPING_DELAY,
        "sigma_pad": width(patch.sum(axis=1)),
        "sigma_time": width(patch.sum(axis=2)),
        "charge": total,
        "q_max": patch.max(axis=(1, 2)),
        "looper": crossings["looper"].astype(np.uint8),
    }


def label_digits(fired: Ints, cells: Ints, tracks: Ints, shares: Floats) -> Array:
    """For each fired cell, the tracks behind it as text, the largest share first."""
    order = np.argsort(-shares, kind="stable")
    order = order[shares[order] >= MIN_LABELLED_CHARGE]
    tracks_of: dict[int, dict[int, None]] = {}
    for cell, track in zip(cells[order].tolist(), tracks[order].tolist(), strict=True):
        tracks_of.setdefault(cell, {})[track] = None
    return np.array([" ".join(map(str, tracks_of.get(cell, ()))) for cell in fired.tolist()], dtype=object)
