"""The branches that scoring needs, from ROOT or Parquet."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from validation.arrays import Columns
from validation.command import require_columns
from validation.event_files import read_branches

TREE = "trackingNtuple/tree"
NESTED = ["ph2_simHitIdx", "pix_simHitIdx", "see_hitIdx", "see_hitType"]
FLAT = ["ph2_detId", "see_algo", "simhit_simTrkIdx", "simvtx_x", "simvtx_y", "simvtx_z"]
FLAT += ["sim_pt", "sim_eta", "sim_phi", "sim_q", "sim_event", "sim_bunchCrossing", "sim_parentVtxIdx"]


class Lists:
    """A list of lists of integers, with cheap access to one of them."""

    def __init__(self, lengths: ArrayLike, values: ArrayLike) -> None:
        self.offsets = np.append(0, np.cumsum(np.asarray(lengths), dtype=np.int64))
        self.values = np.asarray(values)

    def __getitem__(self, row: int) -> list[int]:
        values: list[int] = self.values[self.offsets[row] : self.offsets[row + 1]].tolist()
        return values


@dataclass
class Event:
    flat: Columns
    nested: dict[str, Lists]


def read_root_events(path: Path, flat: list[str]) -> Iterator[Event]:
    # Parquet's users need not have these, or wait for them.
    import awkward as ak
    import uproot

    with uproot.open(path) as file:
        if TREE not in file:
            raise ValueError(f"{path} has no {TREE}")
        require_columns(path, file[TREE].keys(), flat + NESTED)
        for batch in file[TREE].iterate(flat + NESTED):
            for row in batch:
                nested = {name: Lists(ak.num(row[name]), ak.flatten(row[name])) for name in NESTED}
                yield Event({name: np.asarray(row[name]) for name in flat}, nested)


def read_parquet_events(path: Path, flat: list[str]) -> Iterator[Event]:
    for row in read_branches(path, flat + NESTED, only_those=True):
        nested = {name: Lists(row[name].value_lengths(), row[name].flatten()) for name in NESTED}
        yield Event({name: np.asarray(row[name]) for name in flat}, nested)


def read_events(path: Path, also: tuple[str, ...] = ()) -> Iterator[Event]:
    read = read_root_events if path.suffix == ".root" else read_parquet_events
    return read(path, [*FLAT, *also])
