"""Comparing track candidates."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pyarrow as pa

from driftline._columns import FRAME_COLUMNS
from driftline._lst_inputs import load_candidates
from driftline._native import ColumnKind
from driftline._tables import TableLike
from driftline.compare._comparison import Comparison
from driftline.compare._pairs import Indices, Subject, Tolerances, compare_tables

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


def _pair_event(a: list[frozenset[int]], b: list[frozenset[int]]) -> Iterator[tuple[int, int]]:
    owners = defaultdict(list)
    for second, hits in enumerate(b):
        for hit in hits or [None]:
            owners[hit].append(second)
    rivals = []
    for first, hits in enumerate(a):
        for second, shared in Counter(owner for hit in hits or [None] for owner in owners[hit]).items():
            if 2 * shared > min(len(hits), len(b[second])):
                rivals.append((-shared / max(len(hits | b[second]), 1), first, second))
    free_a, free_b = set(range(len(a))), set(range(len(b)))
    for _, first, second in sorted(rivals):
        if first in free_a and second in free_b:
            free_a.remove(first)
            free_b.remove(second)
            yield first, second


def _rows_by_event(table: pa.Table) -> dict[int, Indices]:
    order = np.argsort(np.asarray(table["event"]), kind="stable")
    events, starts = np.unique(np.asarray(table["event"])[order], return_index=True)
    return dict(zip(events.tolist(), np.split(order, starts[1:]), strict=False))


def _pair(a: pa.Table, b: pa.Table) -> Indices:
    partners = np.full(len(a), -1)
    events_a, events_b = _rows_by_event(a), _rows_by_event(b)
    for event in events_a.keys() & events_b.keys():
        rows_a, rows_b = events_a[event], events_b[event]
        for first, second in _pair_event(_hit_sets(a.take(rows_a)), _hit_sets(b.take(rows_b))):
            partners[rows_a[first]] = rows_b[second]
    return partners


_CANDIDATES = Subject(
    "candidates",
    ("type", "seed", "hits", "pt", "eta", "phi", *_FIT),
    ("event", "type", "pt", "eta", "phi"),
    ("event", "type"),
    _pair,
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
