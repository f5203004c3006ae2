"""Tracks from hits alone as checked columns, for pictures and comparisons."""

from collections.abc import Mapping

import pyarrow as pa

from driftline._columns import load_columns
from driftline._native import ColumnKind
from driftline._tables import TableLike

_TRACK_COLUMNS = {
    "event": ColumnKind.int32,
    "hit_ids": ColumnKind.list,
    **dict.fromkeys(("pt", "eta", "phi"), ColumnKind.float32),
}


def load_tracks(tracks: TableLike, optional: Mapping[str, ColumnKind]) -> pa.Table:
    return load_columns(tracks, "track", _TRACK_COLUMNS, optional)
