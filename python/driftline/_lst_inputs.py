"""Events and candidates as the extension takes them, for pictures and comparisons."""

from collections.abc import Mapping

import pyarrow as pa

from driftline import _native
from driftline._columns import load_columns, refusal
from driftline._native import ColumnKind
from driftline._ntuple import INPUT_BRANCHES, event_source, open_root, reading, root_path, tree_in
from driftline._tables import TableLike, as_source

TYPES = ("pT5", "pT3", "T5", "T4", "pLS")

_CANDIDATE_COLUMNS = {
    "event": ColumnKind.int32,
    "type": ColumnKind.text,
    **dict.fromkeys(("pt", "eta", "phi"), ColumnKind.float32),
}
_HIT_COLUMNS = {"seed": ColumnKind.int32, "hits": ColumnKind.list}


def candidate_source(candidates: TableLike) -> object:
    """As `as_source`, and for ROOT files too."""
    if not (path := root_path(candidates)):
        return as_source(candidates)
    with open_root(path) as file:
        tree = tree_in(file, "tree" if "tree" in file else "candidates")
        with reading(path):
            return as_source(tree.arrays())


def load_candidates(candidates: TableLike, optional: Mapping[str, ColumnKind], *, needs_hits: bool = True) -> pa.Table:
    """Without `needs_hits`, one that states its particles, as LST's ntuple does, may lack its seeds and hits."""
    source = candidate_source(candidates)
    flat = _native.lst_candidates_of_ntuple(source)
    table = load_columns(
        source if flat is None else flat, "candidate", _CANDIDATE_COLUMNS, {**_HIT_COLUMNS, **optional}
    )
    for name in _HIT_COLUMNS:
        if name not in table.column_names and (needs_hits or "particle" not in table.column_names):
            raise refusal(candidates, f"there is no column {name}" if flat is None else "LST's ntuple has no hits")
    return table


def load_event(events: TableLike, number: int) -> dict[str, pa.Table]:
    """One entry as `event`, and the positions of its `hits` and `seeds`. Other entries are not kept in memory."""
    if not 0 <= number < 2**31:
        raise refusal(events, f"there is no event {number}; they are numbered from 0")
    with event_source(events, INPUT_BRANCHES) as source:
        return _native.lst_event_positions(source, str(number))
