"""Events and candidates as the extension takes them, for pictures and comparisons."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from driftline import _native
from driftline._columns import load_columns, path_of, refusal
from driftline._native import ColumnKind, InputError
from driftline._ntuple import INPUT_BRANCHES, event_source
from driftline._tables import TableLike, as_source

TYPES = ("pT5", "pT3", "T5", "T4", "pLS")

_CANDIDATE_COLUMNS = {
    "event": ColumnKind.int32,
    "type": ColumnKind.text,
    "seed": ColumnKind.int32,
    "hits": ColumnKind.list,
    **dict.fromkeys(("pt", "eta", "phi"), ColumnKind.float32),
}


def _root_path(table: TableLike) -> Path | None:
    path = path_of(table)
    return path if path and path.suffix.lower() == ".root" else None


@contextmanager
def _tree(path: Path, name: str) -> Iterator[Any]:
    """The extension leaves ROOT out, so uproot reads such a file. Errors in its use get the file's name."""
    try:
        import uproot
    except ModuleNotFoundError as error:
        raise refusal(path, "Python reads ROOT files with uproot; run: pip install uproot") from error
    try:
        with uproot.open({path: None}) as file:
            if name not in file:
                raise InputError(f"there is no tree {name}")
            yield file[name]
    except MemoryError:
        raise
    except Exception as error:  # Each of uproot's decompressors has errors of its own.
        raise refusal(path, getattr(error, "strerror", None) or " ".join(str(error).split())) from error


@contextmanager
def numbered_as(number: int, events: TableLike = None) -> Iterator[None]:
    """An event that is taken out of its file becomes event 0. This gives errors its own number, and the file."""
    try:
        yield
    except InputError as error:
        if not str(error).startswith("event 0"):
            raise
        raise refusal(events, f"event {number}{str(error).removeprefix('event 0')}") from None


def load_candidates(candidates: TableLike, optional: Mapping[str, ColumnKind]) -> pa.Table:
    if path := _root_path(candidates):
        with _tree(path, "candidates") as tree:
            return load_columns(tree.arrays(), "candidate", _CANDIDATE_COLUMNS, optional)
    return load_columns(candidates, "candidate", _CANDIDATE_COLUMNS, optional)


def candidate_source(candidates: TableLike) -> object:
    """As `as_source`, and for ROOT files too."""
    return load_candidates(candidates, {}) if _root_path(candidates) else as_source(candidates)


def load_event(events: TableLike, number: int) -> dict[str, pa.Table]:
    """One entry as `event`, and the positions of its `hits` and `seeds`. Other entries are not kept in memory."""
    if not 0 <= number < 2**31:
        raise refusal(events, f"there is no event {number}; they are numbered from 0")
    if path := _root_path(events):
        with _tree(path, "trackingNtuple/tree") as tree, numbered_as(number):
            if number >= tree.num_entries:
                raise InputError(f"there is no event {number} among {tree.num_entries} events, numbered from 0")
            entry = tree.arrays(
                filter_name=f"/^({INPUT_BRANCHES.pattern})$/", entry_start=number, entry_stop=number + 1
            )
            return _native.lst_event_positions(as_source(entry), 0)
    return _native.lst_event_positions(event_source(events, INPUT_BRANCHES), number)
