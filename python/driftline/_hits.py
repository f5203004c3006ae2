"""Events of hits, and the forms in which `driftline.silicon` takes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline import _native
from driftline._native import InputError
from driftline._ntuple import open_root, reading, root_path
from driftline._selection import Chosen, as_text
from driftline._tables import TableLike, as_source

Hits: TypeAlias = Any
"""A file, an event's stem, a folder, a table or an `Event`, or a list of these."""


@dataclass(frozen=True, repr=False)
class Event:
    """One event. `event["x"]` gives a column of its hits, and `pyarrow.table(event)` all of them."""

    number: int
    hits: pa.Table
    """The neutral table, with particle_id and weight where the truth was read."""
    particles: pa.Table | None = None
    """In TrackML's columns."""

    @classmethod
    def _from_tables(cls, number: int, tables: Mapping[str, pa.Table]) -> Self:
        def numbered(table: pa.Table) -> pa.Table:
            return table.add_column(0, "event_id", pa.array(np.full(len(table), number, np.int64)))

        hits = tables["hits"]
        for name in tables["truth"].column_names[1:] if "truth" in tables else ():
            hits = hits.append_column(name, tables["truth"][name])
        return cls(number, numbered(hits), numbered(tables["particles"]) if "particles" in tables else None)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.hits.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return np.asarray(self.hits[column])

    def __repr__(self) -> str:
        return f"<event {self.number}: {len(self):,} hits>"


def table_source(table: TableLike) -> object:
    """As `as_source`, and for a ROOT file with one tree too."""
    if (path := root_path(table)) is None:
        return as_source(table)
    with open_root(path) as file, reading(path):
        trees = file.keys(recursive=False, cycle=False, filter_classname=["TTree", "TNtuple*", "ROOT::RNTuple"])
        if len(trees) != 1:
            raise InputError(f"a table needs one tree at the top of the file, not {len(trees)}")
        return as_source(file[trees[0]])


def native_input(
    hits: Hits, entries: Chosen, cells: TableLike = True, truth: TableLike = None, particles: TableLike = None
) -> _native.SiliconInput:
    sources = list(hits) if isinstance(hits, list | tuple) or hasattr(hits, "__next__") else [hits]
    # A table without rows cannot say which event it is.
    sources = [each for each in sources if not isinstance(each, Event) or len(each)] or sources[:1]
    known = [each.particles for each in sources if isinstance(each, Event) and each.particles is not None]
    if particles is None and known:
        particles = pa.concat_tables(known)
    return _native.SiliconInput(
        [table_source(each) for each in sources],
        as_text(entries),
        cells is not False,
        None if isinstance(cells, bool) else table_source(cells),
        table_source(truth),
        table_source(particles),
    )
