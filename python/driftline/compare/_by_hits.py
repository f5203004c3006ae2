"""Pairing tracks by the hits that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from driftline.compare._pairs import Indices


def best_first(rivals: Iterable[tuple[float, int, int]]) -> Iterator[tuple[int, int]]:
    """Of possible pairs with their costs, the cheapest whose two are both still free."""
    taken_a, taken_b = set(), set()
    for _, first, second in sorted(rivals):
        if first not in taken_a and second not in taken_b:
            taken_a.add(first)
            taken_b.add(second)
            yield first, second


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
    return best_first(rivals)


def _rows_by_event(table: pa.Table) -> dict[int, Indices]:
    order = np.argsort(np.asarray(table["event"]), kind="stable")
    events, starts = np.unique(np.asarray(table["event"])[order], return_index=True)
    return dict(zip(events.tolist(), np.split(order, starts[1:]), strict=False))


def pair_in_events(
    pair: Callable[[pa.Table, pa.Table], Iterable[tuple[int, int]]], a: pa.Table, b: pa.Table
) -> Indices:
    partners = np.full(len(a), -1)
    events_a, events_b = _rows_by_event(a), _rows_by_event(b)
    for event in events_a.keys() & events_b.keys():
        rows_a, rows_b = events_a[event], events_b[event]
        for first, second in pair(a.take(rows_a), b.take(rows_b)):
            partners[rows_a[first]] = rows_b[second]
    return partners


def pair_by_hits(hit_sets: Callable[[pa.Table], list[frozenset[int]]], a: pa.Table, b: pa.Table) -> Indices:
    """Within each event and the most alike first, those that share more than half the hits of the shorter."""
    return pair_in_events(lambda first, second: _pair_event(hit_sets(first), hit_sets(second)), a, b)
