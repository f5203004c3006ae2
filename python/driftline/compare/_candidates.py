"""Comparing track candidates."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial

import pyarrow as pa

from driftline._columns import FRAME_COLUMNS
from driftline._lst_inputs import load_candidates
from driftline._native import ColumnKind
from driftline._tables import TableLike
from driftline.compare._by_direction import pair_by_direction
from driftline.compare._by_hits import pair_by_hits, pair_in_events
from driftline.compare._comparison import Comparison
from driftline.compare._pairs import Subject, Tolerances, compare_tables

_FIT = dict.fromkeys(
    ("d0", "z0", "charge", "pt_error", "eta_error", "phi_error", "d0_error", "z0_error", "chi2", "ndof"),
    ColumnKind.float32,
)
_OPTIONAL = FRAME_COLUMNS | _FIT | {"seed_hits": ColumnKind.list, "particle": ColumnKind.int32}
_HITS_PER_SEED = 4


def _seed_parts(seed: int | list[int]) -> Iterable[int]:
    """A seed that is known only by its index stands for four hits."""
    if isinstance(seed, list):
        return seed
    return range(_HITS_PER_SEED * seed, _HITS_PER_SEED * (seed + 1)) if seed >= 0 else ()


def _hit_sets(table: pa.Table) -> list[frozenset[int]]:
    """The seeds' hits get numbers that no outer hit has."""
    return [
        frozenset([*hits, *(~part for part in _seed_parts(seed))])
        for seed, hits in zip(table["seed"].to_pylist(), table["hits"].to_pylist(), strict=True)
    ]


def _with_seeds_as_hits(table: pa.Table) -> pa.Table:
    return table.set_column(table.column_names.index("seed"), "seed", table["seed_hits"])


_CANDIDATES = Subject(
    "candidates",
    ("type", "seed", "hits", "pt", "eta", "phi", *_FIT, "particle"),
    ("event", "type", "pt", "eta", "phi"),
    ("event", "type"),
    partial(pair_by_hits, _hit_sets),
)


def candidates(
    a: TableLike,
    b: TableLike,
    *,
    tolerance: Mapping[str, float] | None = None,
    relative: Mapping[str, float] | None = None,
    ignore: Collection[str] = (),
) -> Comparison:
    """Pairs each event's candidates by their hits, the most alike first, and compares the pairs.

    A pair shares more than half the hits of the shorter one, those of its seed included. Seeds are the same if their
    `seed_hits` are, or where a table lacks those, their indices. LST's ntuple has no hits, so its candidates are paired
    by their particles, and else by direction and pT.

    Args:
        a: Candidates, ours or LST's, as a table or as LST's ntuple.
        b: Others, of the same events.
        tolerance: By column, the largest change that does not count.
        relative: The same as a share of A's value. The two add up.
        ignore: Columns that are not compared.
    """
    first, second = (load_candidates(table, _OPTIONAL, needs_hits=False) for table in (a, b))
    shared = {*first.column_names} & {*second.column_names}
    subject = _CANDIDATES
    if not shared >= {"seed", "hits"}:
        subject = replace(subject, pair=partial(pair_in_events, pair_by_direction))
    elif "seed_hits" in shared:
        first, second = _with_seeds_as_hits(first), _with_seeds_as_hits(second)
    return compare_tables(subject, first, second, Tolerances(tolerance or {}, relative or {}, ignore))
