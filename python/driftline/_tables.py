"""Users' columns to Arrow tables, which is all that the extension takes or gives."""

import os
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from driftline._native import InputError

TableLike: TypeAlias = Any
"""A path, a dict of arrays, a structured NumPy array, or an Arrow, pandas or Awkward table."""


def as_source(table: TableLike) -> str | pa.Table | None:
    """A path as a string, and any kind of table as Arrow's."""
    if table is None:
        return None
    if isinstance(table, str | os.PathLike):
        return os.fspath(table)
    if type(table).__module__.startswith("awkward"):
        import awkward  # Optional: only a caller who has it gets here.

        return awkward.to_arrow_table(table, extensionarray=False)
    if isinstance(table, np.ndarray) and table.dtype.names:
        table = {name: table[name] for name in table.dtype.names}
    try:
        return pa.table(table)
    except pa.ArrowException as error:
        raise InputError(f"these columns do not make a table: {error}") from error


class _Stream:
    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._capsule


def from_stream(capsule: object) -> pa.Table:
    """Called by the extension for each table that it returns."""
    return pa.table(_Stream(capsule))
