"""Events as Parquet: a row for each, and a list for each branch of CMS's trackingNtuple."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from validation.arrays import Array
from validation.command import open_parquet, written_whole

Branches = dict[str, Array | pa.Array]

OUTER_HIT_TYPE = 4  # in see_hitType


def read_branches(path: Path, needed: list[str], only_those: bool = False) -> Iterator[dict[str, pa.Array]]:
    """The lists of one event after another."""
    file = open_parquet(path, needed)
    lists = [f.name for f in file.schema_arrow if pa.types.is_list(f.type) or pa.types.is_large_list(f.type)]
    if scalars := [name for name in needed if name not in lists]:
        raise ValueError(f"{path} has no list for each event in {', '.join(scalars)}")
    names = needed if only_those else lists
    for batch in file.iter_batches(1, columns=names):
        yield {name: batch[name].flatten() for name in names}


def as_row(branches: Branches, entry: int) -> pa.Table:
    header = {"run": np.ones(1, np.uint32), "lumi": np.ones(1, np.uint32), "event": np.array([entry + 1], np.uint64)}
    lists = {name: pa.ListArray.from_arrays([0, len(values)], values) for name, values in branches.items()}
    return pa.table(header | lists)


def write_events(events: Iterable[Branches], path: Path) -> None:
    """Holds one event in memory at a time."""
    if path.suffix == ".root":
        raise ValueError(f"{path}: the output is Parquet; convert it with validation.parquet_to_ntuple")
    rows = (as_row(branches, entry) for entry, branches in enumerate(events))
    with written_whole(path) as pending:
        if (first := next(rows, None)) is None:
            raise ValueError(f"there are no events to write to {path}")
        with pq.ParquetWriter(pending, first.schema, compression="zstd", use_dictionary=False) as writer:
            for row in chain([first], rows):
                writer.write_table(row)
