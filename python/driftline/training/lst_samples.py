"""What the tracking networks learn from."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray

ETA_BINS, ETA_BIN_WIDTH = 10, 0.25
DISPLACED_RADIUS = 0.1
HELD_OUT_EVERY = 5
# The columns whose names start so are the inputs of a network, in its order.
CLASSIFIER_INPUTS, EMBEDDING_INPUTS = "input_", "embedded_"


@dataclass(frozen=True)
class Chains:
    """Rows of a training table, with a column `source` that says which input each came from."""

    table: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        return np.asarray(self.table[column])

    def where(self, chosen: NDArray[np.bool_]) -> "Chains":
        return Chains(self.table.filter(chosen))

    def replacing(self, **columns: NDArray[np.float64]) -> "Chains":
        return Chains(pa.table(dict(zip(self.table.column_names, self.table.columns, strict=True)) | columns))

    def features(self, prefix: str) -> torch.Tensor:
        return torch.from_numpy(
            np.column_stack([self[name] for name in self.table.column_names if name.startswith(prefix)])
        )

    def held_out(self) -> NDArray[np.bool_]:
        """Whole events, because the objects of one event share hits."""
        return np.asarray(self["event"] % HELD_OUT_EVERY == HELD_OUT_EVERY - 1)


def eta_bin(eta: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.minimum(np.abs(eta) / ETA_BIN_WIDTH, ETA_BINS - 1).astype(np.int64)


def as_metadata(values: list[float]) -> str:
    return " ".join(f"{value:.4f}" for value in values)
