"""Windows paired with the true crossings that their peaks stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product
from typing import Any, Self

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from driftline.tpc import Windows

REACH = 2
"""A crossing belongs to the nearest peak of its row that is at most this many cells from its own."""
MOST_PER_PEAK = 3
LEAST_WANTED_Q_MAX = 6
NOWHERE = 1000.0


@dataclass(frozen=True)
class Samples:
    inputs: Tensor
    targets: Tensor
    """By peak and crossing, nearest first: what a regressor should give. A missing one lies at NOWHERE."""
    wanted: Tensor
    """By peak and crossing: whether it counts towards the efficiency."""

    def __len__(self) -> int:
        return len(self.inputs)

    def __getitem__(self, chosen: Tensor) -> "Samples":
        return Samples(*(getattr(self, field.name).index_select(0, chosen) for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(torch.cat([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def with_crossings(self, least: int) -> Tensor:
        return torch.nonzero(self.targets[:, least - 1, 0] != NOWHERE)[:, 0]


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
    for dp, later in product(range(-REACH, REACH + 1), range(REACH + 1)):
        first = np.searchsorted(keys, (np.searchsorted(pads, (true_rows << 16) + pad + dp) << 32) + time - REACH)
        peak = np.minimum(first + later, len(keys) - 1)
        near = (rows[peak] == true_rows) & (peaks["pad"][peak] == pad + dp) & (abs(peaks["time"][peak] - time) <= REACH)
        apart = np.hypot(peaks["pad"][peak] - truth["pad"], peaks["time"][peak] - truth["time"])
        closer = near & (apart < distance)
        owner[closer], distance[closer] = peak[closer], apart[closer]
    return owner, distance


def samples_of(windows: Windows, crossings: pa.Table) -> Samples:
    peaks, truth = _columns(windows.peaks), _columns(crossings)
    owner, distance = _owners(peaks, truth)
    order = np.lexsort((distance, owner))
    order = order[np.isfinite(distance[order])]
    rank = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
    crossing, rank = order[rank < MOST_PER_PEAK], rank[rank < MOST_PER_PEAK]
    peak = owner[crossing]

    targets = np.full((len(windows.inputs), MOST_PER_PEAK, 5), NOWHERE, np.float32)
    targets[peak, rank] = np.column_stack(
        [
            truth["pad"][crossing] - peaks["pad"][peak],
            truth["time"][crossing] - peaks["time"][peak],
            truth["sigma_pad"][crossing],
            truth["sigma_time"][crossing],
            truth["charge"][crossing] / peaks["charge"][peak],
        ]
    )
    wanted = np.zeros(targets.shape[:2], np.float32)
    wanted[peak, rank] = (truth["looper"][crossing] == 0) & (truth["q_max"][crossing] >= LEAST_WANTED_Q_MAX)
    return Samples(*map(torch.from_numpy, (windows.inputs, targets, wanted)))
