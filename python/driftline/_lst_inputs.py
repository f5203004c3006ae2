"""Events and candidates as the extension takes them, for pictures and comparisons."""

from collections.abc import Mapping

import pyarrow as pa

from driftline import _native
from driftline._columns import FRAME_COLUMNS, load_columns, refusal
from driftline._native import ColumnKind
from driftline._ntuple import INPUT_BRANCHES, event_source, open_root, reading, root_path, tree_in
from driftline._tables import TableLike, as_source

TYPES = ("pT5", "pT3", "T5", "T4", "pLS")

_CANDIDATE_COLUMNS = {
    "event": ColumnKind.int32,
    "type": ColumnKind.text,
    "seed": ColumnKind.int32,
    "hits": ColumnKind.list,
    **dict.fromkeys(("pt", "eta", "phi"), ColumnKind.float32),
}


def load_candidates(candidates: TableLike, optional: Mapping[str, ColumnKind]) -> pa.Table:
    if path := root_path(candidates):
        with open_root(path) as file:
            tree = tree_in(file, "candidates")
            with reading(path):
                return load_columns(tree.arrays(), "candidate", _CANDIDATE_COLUMNS, optional)
    return load_columns(candidates, "candidate", _CANDIDATE_COLUMNS, optional)


def candidate_source(candidates: TableLike) -> object:
    """As `as_source`, and for ROOT files too."""
    return load_candidates(candidates, FRAME_COLUMNS) if root_path(candidates) else as_source(candidates)


def load_event(events: TableLike, number: int) -> dict[str, pa.Table]:
    """One entry as `event`, and the positions of its `hits` and `seeds`. Other entries are not kept in memory."""
    if not 0 <= number < 2**31:
        raise refusal(events, f"there is no event {number}; they are numbered from 0")
    with event_source(events, INPUT_BRANCHES) as source:
        return _native.lst_event_positions(source, str(number))
