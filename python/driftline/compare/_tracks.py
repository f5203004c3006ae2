"""Comparing tracks from hits alone."""

from collections.abc import Collection, Mapping
from functools import partial

import pyarrow as pa

from driftline._columns import FRAME_COLUMNS
from driftline._native import ColumnKind
from driftline._silicon_inputs import load_tracks
from driftline._tables import TableLike
from driftline.compare._by_hits import pair_by_hits
from driftline.compare._comparison import Comparison
from driftline.compare._pairs import Subject, Tolerances, compare_tables

_ERRORS = [f"{name}_error" for name in ("d0", "z0", "phi", "theta", "qop")]
_FIT = dict.fromkeys(
    ("d0", "z0", "theta", "qop", "charge", *_ERRORS, "chi2", "ndf", "holes", "score"), ColumnKind.float32
)


def _hit_sets(table: pa.Table) -> list[frozenset[int]]:
    return [frozenset(hits) for hits in table["hit_ids"].to_pylist()]


_TRACKS = Subject(
    "tracks",
    ("hit_ids", "pt", "eta", "phi", *_FIT),
    ("event", "pt", "eta", "phi"),
    ("event",),
    partial(pair_by_hits, _hit_sets),
)


def tracks(
    a: TableLike,
    b: TableLike,
    *,
    tolerance: Mapping[str, float] | None = None,
    relative: Mapping[str, float] | None = None,
    ignore: Collection[str] = (),
) -> Comparison:
    """Pairs each event's tracks by their hits, the most alike first, and compares the pairs.

    A pair shares more than half the hits of the shorter one. The tracks' numbers make no difference.

    Args:
        a: Tracks, as `driftline.silicon.track` gives them.
        b: Others, of the same events.
        tolerance: By column, the largest change that does not count.
        relative: The same as a share of A's value. The two add up.
        ignore: Columns that are not compared.
    """
    first, second = (load_tracks(table, FRAME_COLUMNS | _FIT) for table in (a, b))
    return compare_tables(_TRACKS, first, second, Tolerances(tolerance or {}, relative or {}, ignore))
