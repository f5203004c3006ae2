"""Comparing track candidates."""

from collections.abc import Collection, Mapping
from functools import partial

import pyarrow as pa

from driftline._columns import FRAME_COLUMNS
from driftline._lst_inputs import load_candidates
from driftline._native import ColumnKind
from driftline._tables import TableLike
from driftline.compare._by_hits import pair_by_hits
from driftline.compare._comparison import Comparison
from driftline.compare._pairs import Subject, Tolerances, compare_tables

_FIT = dict.fromkeys(
    ("d0", "z0", "charge", "pt_error", "eta_error", "phi_error", "d0_error", "z0_error", "chi2", "ndof"),
    ColumnKind.float32,
)
_HITS_PER_SEED = 4


def _hit_sets(table: pa.Table) -> list[frozenset[int]]:
    """A seed stands for four hits, with numbers that no outer hit has."""
    return [
        frozenset([*hits, *(~(_HITS_PER_SEED * seed + part) for part in range(_HITS_PER_SEED) if seed >= 0)])
        for seed, hits in zip(table["seed"].to_pylist(), table["hits"].to_pylist(), strict=True)
    ]


_CANDIDATES = Subject(
    "candidates",
    ("type", "seed", "hits", "pt", "eta", "phi", *_FIT),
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

    A pair shares more than half the hits of the shorter one, where a seed counts as four.

    Args:
        a: Candidates, ours or LST's.
        b: Others, of the same events.
        tolerance: By column, the largest change that does not count.
        relative: The same as a share of A's value. The two add up.
        ignore: Columns that are not compared.
    """
    first, second = (load_candidates(table, FRAME_COLUMNS | _FIT) for table in (a, b))
    return compare_tables(_CANDIDATES, first, second, Tolerances(tolerance or {}, relative or {}, ignore))
