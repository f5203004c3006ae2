"""Pairs peaks with the true crossings that they stand for."""

from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

REACH = 2
"""A crossing belongs to the nearest peak of its row that is at most this many cells from its own."""
MOST_PER_PEAK = 3
LEAST_WANTED_Q_MAX = 6
TARGETS = ("pad_offset", "time_offset", "sigma_pad", "sigma_time", "charge_ratio")
"""A regressor's outputs."""


def _columns(table: pa.Table) -> dict[str, NDArray[Any]]:
    return {name: np.asarray(table[name]) for name in table.column_names}


def _owners(peaks: dict[str, NDArray[Any]], truth: dict[str, NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each crossing its peak and the distance to it, which is infinite if there is none."""
    rows = peaks["sector"].astype(np.int64) * 4096 + peaks["row"]
    true_rows = truth["sector"].astype(np.int64) * 4096 + truth["row"]
    # Numbering only the pads that have peaks leaves room for the time in one integer.
    pads, pad_of_peak = np.unique(rows << 16 | peaks["pad"], return_inverse=True)
    keys = pad_of_peak << 32 | peaks["time"]
    pad, time = (np.rint(truth[name]).astype(np.int64) for name in ("pad", "time"))
    owner, distance = np.zeros(len(pad), np.int64), np.full(len(pad), np.inf)
    if len(keys) == 0:
        return owner, distance
    for dp, later in product(range(-REACH, REACH + 1), range(REACH + 1)):
        first = np.searchsorted(keys, (np.searchsorted(pads, (true_rows << 16) + pad + dp) << 32) + time - REACH)
        peak = np.minimum(first + later, len(keys) - 1)
        near = (rows[peak] == true_rows) & (peaks["pad"][peak] == pad + dp) & (abs(peaks["time"][peak] - time) <= REACH)
        apart = np.hypot(peaks["pad"][peak] - truth["pad"], peaks["time"][peak] - truth["time"])
        closer = near & (apart < distance)
        owner[closer], distance[closer] = peak[closer], apart[closer]
    return owner, distance


def with_targets(peak_table: pa.Table, crossings: pa.Table) -> pa.Table:
    """Adds the column crossings, and for each of the nearest three its targets and wanted, as in sigma_pad_0."""
    peaks, truth = _columns(peak_table), _columns(crossings)
    owner, distance = _owners(peaks, truth)
    order = np.lexsort((distance, owner))
    order = order[np.isfinite(distance[order])]
    ranks = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
    added: dict[str, NDArray[Any]] = {"crossings": np.bincount(owner[order], minlength=len(peak_table))}
    for rank in range(MOST_PER_PEAK):
        crossing = order[ranks == rank]
        peak = owner[crossing]
        targets = np.full((len(TARGETS), len(peak_table)), np.nan, np.float32)
        targets[:, peak] = (
            truth["pad"][crossing] - peaks["pad"][peak],
            truth["time"][crossing] - peaks["time"][peak],
            truth["sigma_pad"][crossing],
            truth["sigma_time"][crossing],
            truth["charge"][crossing] / peaks["charge"][peak],
        )
        wanted = np.zeros(len(peak_table), bool)
        wanted[peak] = (truth["looper"][crossing] == 0) & (truth["q_max"][crossing] >= LEAST_WANTED_Q_MAX)
        added |= {f"{name}_{rank}": values for name, values in zip(TARGETS, targets, strict=True)}
        added[f"wanted_{rank}"] = wanted
    return pa.table(peaks | added)


def by_crossing(peaks: pa.Table, name: str) -> NDArray[Any]:
    """One of those columns, by peak and crossing."""
    return np.column_stack([np.asarray(peaks[f"{name}_{rank}"]) for rank in range(MOST_PER_PEAK)])
