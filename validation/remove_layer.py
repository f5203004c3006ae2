"""Takes one layer out of an event in TrackML's layout, and out of its detector.

    python -m validation.remove_layer FOLDER/event000021000 --geometry FOLDER/detectors.csv.gz \\
        --volume 8 --layer 4 --output OTHER_FOLDER

The layer's modules, hits and cells go, and the other hits are numbered from 1 again. A particle keeps its weight, which
its other hits share in their old proportions, unless fewer than four are left. The weights then add up to 1 again.
The particles have still scattered in the layer, so it remains as material that the geometry does not show.
"""

from pathlib import Path

import pandas as pd

from validation.command import new_parser, run
from validation.trackml.files import find, read, write
from validation.trackml.weights import SHORTEST

LAYER = ["volume_id", "layer_id"]
NEEDED = {"hits": ["hit_id", *LAYER], "truth": ["hit_id", "particle_id", "weight"], "particles": ["particle_id"]}
DIGITS = 9  # as many as a 32-bit float needs


def outside(table: pd.DataFrame, volume: int, layer: int) -> pd.DataFrame:
    return table[(table.volume_id != volume) | (table.layer_id != layer)]


def shared_out(left: pd.DataFrame, before: pd.DataFrame) -> pd.Series:
    """The weights of the hits that are left."""
    own = left.groupby("particle_id").weight
    total = left.particle_id.map(before.groupby("particle_id").weight.sum())
    weights = (left.weight * total / own.transform("sum")).fillna(0).where(own.transform("size") >= SHORTEST, 0)
    return weights / (weights.sum() or 1)


def without_layer(event: dict[str, pd.DataFrame], volume: int, layer: int) -> dict[str, pd.DataFrame]:
    kept = outside(event["hits"], volume, layer).hit_id
    numbers = pd.Series(range(1, len(kept) + 1), index=kept)
    left = {
        kind: table[table.hit_id.isin(kept)].assign(hit_id=lambda rows: rows.hit_id.map(numbers))
        for kind, table in event.items()
        if kind != "particles"
    }
    left["truth"]["weight"] = shared_out(left["truth"], event["truth"])
    counts = event["particles"].particle_id.map(left["truth"].particle_id.value_counts())
    return left | {"particles": event["particles"].assign(nhits=counts.fillna(0).astype(int))}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("event", type=Path, help="the event's files, up to the hyphen")
    parser.add_argument("--geometry", type=Path, required=True, help="its detectors.csv")
    parser.add_argument("--volume", type=int, required=True)
    parser.add_argument("--layer", type=int, required=True)
    parser.add_argument("--output", type=Path, required=True, help="the folder to write")
    options = parser.parse_args()
    if options.output.resolve() in (options.event.parent.resolve(), options.geometry.parent.resolve()):
        raise ValueError(f"{options.output} holds the input, which would be overwritten")
    modules = read(str(options.geometry), LAYER, others=True)
    other_modules = outside(modules, options.volume, options.layer)
    if len(other_modules) == len(modules):
        raise ValueError(f"{options.geometry} has no layer {options.layer} in volume {options.volume}")
    needed = NEEDED | ({"cells": ["hit_id"]} if find(f"{options.event}-cells") else {})
    event = {kind: read(f"{options.event}-{kind}", columns, others=True) for kind, columns in needed.items()}
    if event["hits"].hit_id.duplicated().any():
        raise ValueError(f"{options.event}-hits has a hit_id twice")
    left = without_layer(event, options.volume, options.layer)

    options.output.mkdir(parents=True, exist_ok=True)
    write(other_modules, options.output / "detectors.csv.gz", DIGITS)
    for kind, table in left.items():
        write(table, options.output / f"{options.event.name}-{kind}.csv.gz", DIGITS)
    print(f"{options.event.name}: {len(left['hits'])} of {len(event['hits'])} hits are left")


if __name__ == "__main__":
    run(main)
