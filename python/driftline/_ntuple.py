"""Events in the forms that uproot gives, and ROOT files, which the extension leaves to uproot."""

import os
import re
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from driftline._native import InputError
from driftline._tables import TableLike, as_source, library_of

INPUT_BRANCHES = re.compile(r"run|lumi|event|ph2_(detId|x|y|z)|see_.*")
TRUTH_BRANCHES = re.compile(r"run|lumi|event|(ph2|see|sim|simvtx)_.*|pix_simHitIdx|simhit_simTrkIdx")

_TREE = "trackingNtuple/tree"


def event_source(events: TableLike, branches: re.Pattern[str]) -> str | pa.Table | None:
    """As `as_source`. A trackingNtuple has hundreds of branches, and those that do not match are left untouched."""
    if isinstance(events, str | os.PathLike) and os.fspath(events).lower().endswith(".root"):
        events = _read_file(os.fspath(events), branches)
    if library_of(events) == "uproot":
        events = _read_tree(events, branches)
    if library_of(events) == "awkward":
        events = _with_fields(events, branches)
    elif isinstance(events, Mapping) or library_of(events) == "pandas":
        events = {name: events[name] for name in events if branches.fullmatch(str(name))}
    return as_source(events)


def _with_fields(events: Any, branches: re.Pattern[str]) -> Any:  # noqa: ANN401
    import awkward

    if isinstance(events, awkward.Record):
        events = awkward.Array(events.layout.array[events.layout.at : events.layout.at + 1])
    return {name: events[name] for name in events.fields if branches.fullmatch(name)}


def _read_tree(tree: Any, branches: re.Pattern[str]) -> Any:  # noqa: ANN401
    if not hasattr(tree, "arrays"):
        if _TREE not in tree:
            raise InputError(f"{tree.file.file_path}: there is no tree {_TREE}")
        tree = tree[_TREE]
    return tree.arrays(filter_name=f"/^({branches.pattern})$/")


def _read_file(path: str, branches: re.Pattern[str]) -> Any:  # noqa: ANN401
    try:
        import uproot
    except ModuleNotFoundError as error:
        raise InputError(f"{path}: Python reads ROOT files with uproot; run: pip install uproot") from error
    try:
        with uproot.open({path: None}) as file:
            return _read_tree(file, branches)
    except InputError:
        raise
    except (OSError, ValueError, uproot.DeserializationError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
