"""Windows and their targets, as tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from driftline._targets import by_crossing
from driftline.tpc import Windows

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


def samples_of(windows: Windows, chosen: NDArray[np.bool_]) -> Samples:
    targets, wanted = np.nan_to_num(windows.targets[chosen], nan=NOWHERE), by_crossing(windows.peaks, "wanted")[chosen]
    inputs = torch.from_numpy(windows.inputs).half()[torch.from_numpy(chosen)]
    return Samples(inputs, torch.from_numpy(targets), torch.from_numpy(wanted).float())
