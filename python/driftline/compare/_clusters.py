"""Comparing TPC clusters."""

from collections.abc import Collection, Mapping

import numpy as np
import pyarrow as pa

from driftline import _native
from driftline._columns import FRAME_COLUMNS, load_columns, refusal, tpc_source
from driftline._native import ColumnKind
from driftline._tables import TableLike
from driftline.compare._comparison import Comparison
from driftline.compare._pairs import Indices, Subject, Tolerances, compare_tables

# The types are those that the finder writes, so that a CSV file reads back to the same numbers.
_VALUES = {
    "pad": ColumnKind.float32,
    "time": ColumnKind.float64,
    "sigma_pad": ColumnKind.float32,
    "sigma_time": ColumnKind.float32,
    "q_max": ColumnKind.float64,
    "q_tot": ColumnKind.float64,
    "flags": ColumnKind.int32,
    "labels": ColumnKind.list,
}
_PACKED_STEPS = {"pad": 64, "time": 64, "sigma_pad": 32, "sigma_time": 32}


def _load(source: TableLike) -> pa.Table:
    packed = {f"{name}_packed": ColumnKind.float64 for name in _PACKED_STEPS}
    optional = {"sector": ColumnKind.int32} | FRAME_COLUMNS | _VALUES | packed
    with tpc_source(source) as readable:
        table = load_columns(readable, "cluster", {"row": ColumnKind.int32}, optional)
    columns = dict(zip(table.column_names, table.columns, strict=True))
    columns.setdefault("sector", np.zeros(len(table), np.int32))
    for name, steps in _PACKED_STEPS.items():
        if name in columns:
            columns[name] = np.asarray(columns[name]).astype(np.float64)
        elif f"{name}_packed" in columns:
            columns[name] = np.asarray(columns[f"{name}_packed"]) / steps
    for name, end in (("sector", 1 << 8), ("row", 1 << 16), ("pad", None), ("time", None)):
        if name not in columns:
            raise refusal(source, f"there is no column '{name}' or '{name}_packed'")
        values = np.asarray(columns[name])
        bad = np.flatnonzero(~np.isfinite(values) if end is None else (values < 0) | (values >= end))
        if len(bad):
            raise refusal(source, f"cluster {bad[0]} has the {name} {values[bad[0]]}, which cannot be")
    return pa.table(columns)


def _pair(a: pa.Table, b: pa.Table) -> Indices:
    return np.array(_native.tpc_pair_clusters(a, b), np.intp)


_CLUSTERS = Subject("clusters", _VALUES, ("sector", "row", "pad", "time"), ("sector", "row"), _pair)


def clusters(
    a: TableLike,
    b: TableLike,
    *,
    tolerance: Mapping[str, float] | None = None,
    relative: Mapping[str, float] | None = None,
    ignore: Collection[str] = (),
) -> Comparison:
    """Pairs the clusters of each row, nearest first and up to 1.5 cells apart, and compares the pairs.

    Args:
        a: Float or packed clusters, or O2's tpc-native-clusters.root. Packed values are compared in cells.
        b: The same, in any of these forms.
        tolerance: By column, the largest change that does not count.
        relative: The same as a share of A's value. The two add up.
        ignore: Columns that are not compared.
    """
    return compare_tables(_CLUSTERS, _load(a), _load(b), Tolerances(tolerance or {}, relative or {}, ignore))
