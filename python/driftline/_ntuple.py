"""Events in the forms that uproot gives, and ROOT files, which the extension leaves to uproot."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import pyarrow as pa

from driftline._native import InputError
from driftline._tables import TableLike, as_source, library_of

INPUT_BRANCHES = re.compile(r"run|lumi|event|ph2_(detId|x|y|z|clustSize)|(pix|bsp)_[xyz]|see_.*")
TRUTH_BRANCHES = re.compile(r"run|lumi|event|(ph2|see|sim|simvtx)_.*|(pix|bsp)_[xyz]|pix_simHitIdx|simhit_simTrkIdx")

_TREE = "trackingNtuple/tree"
_EVENTS_IN_THE_FIRST_PIECE = 8
_BYTES_PER_PIECE = 32 << 20


class Pieces(NamedTuple):
    """Events that the extension asks for as it needs them."""

    name: str
    events: int
    read: Callable[[int, int], object]


def root_path(table: TableLike) -> str | None:
    is_root = isinstance(table, str | os.PathLike) and os.fspath(table).lower().endswith(".root")
    return os.fspath(table) if is_root else None


def cause_of(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or " ".join(str(error).split())
    is_plain = isinstance(error, InputError) or getattr(error, "errno", None)
    return cause if is_plain else f"the file is damaged, or uproot cannot read it: {cause}"


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Makes any error of uproot's an InputError that names the file."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # Each of uproot's decompressors has errors of its own.
        raise InputError(f"{name}: {cause_of(error)}") from error


def open_root(path: str) -> Any:  # noqa: ANN401
    with reading(path):
        try:
            import uproot
        except ModuleNotFoundError as error:
            raise InputError("Python reads ROOT files with uproot; run: pip install uproot") from error
        return uproot.open({path: None}, array_cache=None)


def tree_in(file: Any, name: str) -> Any:  # noqa: ANN401
    """A TTree or an RNTuple."""
    with reading(file.file.file_path):
        if name not in file:
            raise InputError(f"there is no tree {name}")
        return file[name]


@contextmanager
def event_source(events: TableLike, branches: re.Pattern[str]) -> Iterator[object]:
    """As `as_source`. A trackingNtuple has hundreds of branches, and those that do not match are left untouched."""
    if path := root_path(events):
        with open_root(path) as file:
            yield _pieces(tree_in(file, _TREE), path, branches)
    elif library_of(events) == "uproot":
        tree = events if hasattr(events, "arrays") else tree_in(events, _TREE)
        yield _pieces(tree, str(tree.file.file_path), branches)
    elif library_of(events) == "awkward":
        yield as_source(_with_fields(events, branches))
    elif isinstance(events, Mapping) or library_of(events) == "pandas":
        yield as_source({name: events[name] for name in events if branches.fullmatch(str(name))})
    else:
        yield as_source(events)


def _with_fields(events: Any, branches: re.Pattern[str]) -> Any:  # noqa: ANN401
    import awkward

    if isinstance(events, awkward.Record):
        events = awkward.Array(events.layout.array[events.layout.at : events.layout.at + 1])
    return {name: events[name] for name in events.fields if branches.fullmatch(name)}


def _pieces(tree: Any, name: str, branches: re.Pattern[str]) -> Pieces:  # noqa: ANN401
    step = _EVENTS_IN_THE_FIRST_PIECE

    def read(first: int, end: int) -> object:
        nonlocal step
        with reading(name):
            arrays = tree.arrays(
                filter_name=f"/^({branches.pattern})$/",
                entry_start=first,
                entry_stop=min(end, first + step),
                array_cache=None,
            )
            piece: pa.Table = as_source(_with_fields(arrays, branches))
        step = max(1, min(4 * step, len(piece) * _BYTES_PER_PIECE // max(piece.nbytes, 1)))
        return piece

    with reading(name):
        return Pieces(name, tree.num_entries, read)
