"""From two tables and a way to pair their rows, to a comparison."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from driftline._columns import FRAME_COLUMNS
from driftline._native import InputError, inert_path
from driftline.compare._comparison import ColumnChange, Comparison

Indices: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True)
class Subject:
    """What is compared."""

    items: str
    values: Collection[str]
    """The columns that may change within a pair."""
    place: tuple[str, ...]
    groups: tuple[str, ...]
    pair: Callable[[pa.Table, pa.Table], Indices]
    """For each row of one frame of A, its partner in that frame of B, or -1."""


@dataclass(frozen=True)
class Tolerances:
    absolute: Mapping[str, float]
    relative: Mapping[str, float]
    ignored: Collection[str]

    def check(self, columns: Collection[str]) -> None:
        for name in (*self.absolute, *self.relative, *self.ignored):
            if name not in columns:
                raise InputError(f"'{name}' is not a column that is compared; those are {', '.join(columns)}")
        for name, value in (*self.absolute.items(), *self.relative.items()):
            if not 0 <= value < np.inf:
                raise InputError(f"the tolerance of {name} is {value}, but must be finite and at least 0")


def _is_number(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def _file_numbers(a: pa.Table, b: pa.Table) -> list[NDArray[Any]]:
    """Files correspond by name, however a CSV spells it. If no name is in common, they correspond in order."""
    files = [np.zeros(len(table), int) for table in (a, b)]
    names: list[list[str]] = [[], []]
    for side, table in enumerate((a, b)):
        if "file" in table.column_names:
            spelt = table["file"].unique()
            files[side] = np.asarray(pc.index_in(table["file"], spelt))
            names[side] = [inert_path(name) for name in spelt.to_pylist()]
    if not set(names[0]) & set(names[1]):
        return files
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names[0] + names[1]))}
    return [np.array([numbers[name] for name in own])[file] for own, file in zip(names, files, strict=True)]


def _rows_by_frame(table: pa.Table, file: NDArray[Any], columns: Iterable[str]) -> dict[int, Indices]:
    """Each frame's rows are sorted by their values, so that ties between partners do not follow the file's order."""
    entry = np.asarray(table["entry"]) if "entry" in table.column_names else 0
    frame = (file.astype(np.int64) << 32) + entry
    order = np.lexsort([*(np.asarray(table[name]) for name in columns if _is_number(table[name])), frame])
    frames, starts = np.unique(frame[order], return_index=True)
    return dict(zip(frames.tolist(), np.split(order, starts[1:]), strict=False))


def _partners(subject: Subject, a: pa.Table, b: pa.Table, columns: list[str]) -> Indices:
    files = _file_numbers(a, b)
    frames_a, frames_b = _rows_by_frame(a, files[0], columns), _rows_by_frame(b, files[1], columns)
    partners = np.full(len(a), -1)
    for frame in frames_a.keys() & frames_b.keys():
        found = subject.pair(a.take(frames_a[frame]), b.take(frames_b[frame]))
        partners[frames_a[frame]] = np.where(found >= 0, frames_b[frame][found], -1)
    return partners


def _lists_differ(a: pa.ChunkedArray, b: pa.ChunkedArray) -> NDArray[np.bool_]:
    """The order within a list does not matter."""
    lengths = np.asarray(pc.list_value_length(a))
    differ: NDArray[np.bool_] = lengths != np.asarray(pc.list_value_length(b))
    rows = np.repeat(np.flatnonzero(~differ), lengths[~differ])
    flat_a, flat_b = (np.asarray(pc.list_flatten(lists.filter(~differ))) for lists in (a, b))
    differ[rows[flat_a[np.lexsort([flat_a, rows])] != flat_b[np.lexsort([flat_b, rows])]]] = True
    return differ


def _changes(
    name: str, a: pa.ChunkedArray, b: pa.ChunkedArray, tolerances: Tolerances
) -> tuple[NDArray[np.bool_], NDArray[np.float64] | None]:
    """Which pairs differ, and for a quantity by how much."""
    if pa.types.is_large_list(a.type):
        return _lists_differ(a, b), None
    if not _is_number(a) or name in ("seed", "flags", "particle"):
        return np.asarray(a) != np.asarray(b), None
    before, after = np.asarray(a).astype(np.float64), np.asarray(b).astype(np.float64)
    equal = (before == after) | (np.isnan(before) & np.isnan(after))
    with np.errstate(invalid="ignore"):
        delta = np.where(equal, 0, after - before)
        if name == "phi":
            delta -= 2 * np.pi * np.round(delta / (2 * np.pi))
        allowed = tolerances.absolute.get(name, 0) + tolerances.relative.get(name, 0) * np.abs(before)
    return ~equal & ~(np.isfinite(delta) & (np.abs(delta) <= allowed)), delta


def _summary(differ: NDArray[np.bool_], delta: NDArray[np.float64] | None) -> ColumnChange:
    sizes = np.zeros(0) if delta is None else delta[differ & np.isfinite(delta)]
    if len(sizes) == 0:
        return ColumnChange(int(differ.sum()))
    return ColumnChange(
        int(differ.sum()), float(np.abs(sizes).max()), float(sizes.mean()), float(np.mean(sizes**2) ** 0.5)
    )


def _listed(status: str, table: pa.Table, place: Iterable[str], **rows: Indices) -> pa.Table:
    """Differences of one status. Their place is that in `table`, at the first of `rows`."""
    own = table.take(next(iter(rows.values())))
    indices = {name: pa.array(rows.get(name, [None] * len(own)), pa.int64()) for name in ("index_a", "index_b")}
    return pa.table({"status": pa.repeat(status, len(own)), **indices, **{name: own[name] for name in place}})


def compare_tables(subject: Subject, a: pa.Table, b: pa.Table, tolerances: Tolerances) -> Comparison:
    tolerances.check(subject.values)
    wanted = [name for name in subject.values if name not in tolerances.ignored]
    shared = [name for name in wanted if name in a.column_names and name in b.column_names]
    partners = _partners(subject, a, b, shared)
    paired = np.flatnonzero(partners >= 0)
    changes = {
        name: _changes(name, a[name].take(paired), b[name].take(partners[paired]), tolerances) for name in shared
    }
    changed = np.logical_or.reduce([np.zeros(len(paired), bool), *(differ for differ, _ in changes.values())])
    only_a, only_b = np.flatnonzero(partners < 0), np.setdiff1d(np.arange(len(b)), partners)

    frame = tuple(name for name in FRAME_COLUMNS if name in a.column_names and name in b.column_names)
    place = frame + subject.place
    pairs = _listed("changed", a, place, index_a=paired[changed], index_b=partners[paired[changed]])
    names = [" ".join(name for name in shared if changes[name][0][pair]) for pair in np.flatnonzero(changed)]
    pairs = pairs.append_column("columns", pa.array(names, pa.string()))
    for name, (_, delta) in changes.items():
        if delta is not None:
            pairs = pairs.append_column(f"delta_{name}", pa.array(delta[changed]))
    parts = [pairs, _listed("only_a", a, place, index_a=only_a), _listed("only_b", b, place, index_b=only_b)]
    return Comparison(
        items=subject.items,
        same=int((~changed).sum()),
        changed=len(pairs),
        only_a=len(only_a),
        only_b=len(only_b),
        columns={name: _summary(*change) for name, change in changes.items()},
        not_compared=[name for name in wanted if (name in a.column_names) != (name in b.column_names)],
        differences=pa.concat_tables(parts, promote_options="default").sort_by([(name, "ascending") for name in place]),
        place=place,
        groups=frame + subject.groups,
    )
