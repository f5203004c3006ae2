"""Pairing tracks by the hits that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from driftline.compare._pairs import Indices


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


def pair_by_hits(hit_sets: Callable[[pa.Table], list[frozenset[int]]], a: pa.Table, b: pa.Table) -> Indices:
    """Within each event and the most alike first, those that share more than half the hits of the shorter."""
    partners = np.full(len(a), -1)
    events_a, events_b = _rows_by_event(a), _rows_by_event(b)
    for event in events_a.keys() & events_b.keys():
        rows_a, rows_b = events_a[event], events_b[event]
        for first, second in _pair_event(hit_sets(a.take(rows_a)), hit_sets(b.take(rows_b))):
            partners[rows_a[first]] = rows_b[second]
    return partners
