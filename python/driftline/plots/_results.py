"""The results that a sheet overlays."""

import os
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from driftline._tables import TableLike


def _is_column(value: object) -> bool:
    if isinstance(value, str | os.PathLike | Mapping):
        return False
    if isinstance(value, np.ndarray):
        return value.dtype.names is None
    if isinstance(value, list | tuple | range | pa.Array | pa.ChunkedArray):
        return True
    # A pandas Series has one dimension, and so has an Awkward table, which differs by having fields.
    return getattr(value, "ndim", None) == 1 and not getattr(value, "fields", None)


def labelled(results: TableLike | Mapping[str, TableLike]) -> dict[str, TableLike]:
    """A dict may be tables by their labels, or the columns of one table. A lone table gets no label."""
    if isinstance(results, Mapping) and not any(map(_is_column, results.values())):
        return {str(label): result for label, result in results.items()}
    return {"": results}
