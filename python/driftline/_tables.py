"""Between what users have and the Arrow tables and strings that the extension takes and gives."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, SupportsFloat, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline._native import InputError

TableLike: TypeAlias = Any
"""A path, a dict of arrays, a structured NumPy array, or an Arrow, pandas or Awkward table."""


Summary = TypeVar("Summary")


@dataclass(frozen=True, repr=False)
class Found(Generic[Summary]):
    """What a finder returns. `pyarrow.table(found)` takes it without a copy, and `found["name"]` gives a column."""

    table: pa.Table
    stages: dict[str, pa.Table]
    """The intermediate results, with `dump=True`."""
    summary: Summary
    """What was counted, and what was left out."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return np.asarray(self.table[column])

    def __repr__(self) -> str:
        return f"<{self.summary}>"


def warn(lines: Iterable[str], stacklevel: int) -> None:
    for line in lines:
        warnings.warn(line, stacklevel=stacklevel + 1)


def assignments(settings: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, str(value)) for name, value in settings.items()]


def library_of(value: object) -> str:
    """Tells an optional library's objects without importing it."""
    return type(value).__module__.partition(".")[0]


def _column(values: Any) -> Any:  # noqa: ANN401
    """What Arrow would otherwise refuse, or convert number by number."""
    if library_of(values) == "awkward":
        import awkward

        return awkward.to_arrow(values, extensionarray=False)
    if isinstance(values, np.ndarray) and not values.dtype.isnative:  # ROOT's numbers are big-endian.
        return values.astype(values.dtype.newbyteorder("="))
    if getattr(values, "dtype", None) == np.dtype(object):
        return [_column(row) for row in values]
    return values.tolist() if library_of(values) == "uproot" else values


def as_source(table: TableLike) -> str | pa.Table | None:
    """A path as a string, and any kind of table as Arrow's."""
    if table is None:
        return None
    if isinstance(table, str | os.PathLike):
        return os.fspath(table)
    if library_of(table) == "uproot" and hasattr(table, "arrays"):
        table = table.arrays()
    if library_of(table) == "awkward":
        import awkward

        # Field by field, so that a masked row is a null in each.
        columns = (
            awkward.Array({name: table[name] for name in table.fields})
            if getattr(table.layout, "is_option", False)
            else table
        )
        return awkward.to_arrow_table(columns, extensionarray=False)
    if isinstance(table, np.ndarray) and table.dtype.names:
        table = {name: table[name] for name in table.dtype.names}
    try:
        return pa.table({name: _column(table[name]) for name in table} if isinstance(table, Mapping) else table)
    except (pa.ArrowException, ValueError) as error:
        raise InputError(f"these columns do not make a table: {error}") from error


def field_as(field: float | TableLike | None, settings: dict[str, Any]) -> object:
    """The map, if it is one. A number goes among the `settings`."""
    if field is None:
        return None
    if isinstance(field, SupportsFloat | str) and not hasattr(field, "columns"):
        with suppress(ValueError):
            settings["field"] = float(field)
            return None
    return as_source(field)


class _Stream:
    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._capsule


def from_stream(capsule: object) -> pa.Table:
    """Called by the extension for each table that it returns."""
    return pa.table(_Stream(capsule))
