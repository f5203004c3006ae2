"""Remakes models/silicon from the events in a folder. README.md has the commands that make those."""

import argparse
from pathlib import Path

from driftline.silicon import simulate
from driftline.training.silicon import Input, train

# ACTS's events, and whether their cells are read.
GENERATED = {"train": True, "train2": False, "train_3T": True, "train_1T": True, "train_pu40": True}
# The toy's seed, pile-up, field and material. The finder is not told of the last, and so learns to doubt its errors.
TOY = ((101, 150, 2.0, 1.0), (102, 150, 3.5, 2.0), (103, 10, 0.7, 1.0), (104, 100, 2.0, 3.0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()

    inputs = []
    for name, cells in GENERATED.items():
        folder = options.events / name
        detector = {"geometry": folder / "detectors.csv.gz", "field": folder / "field.csv.gz"}
        inputs.append(Input(folder, {**detector, "cells": cells}))
    # As they look to a user who has no map of the field.
    inputs.append(Input(options.events / "train", {"geometry": options.events / "train/detectors.csv.gz", "field": 2}))
    for seed, pileup, field, material in TOY:
        events = simulate(events=2, seed=seed, pileup=pileup, field=field, material=material)
        inputs.append(Input(events, {"geometry": "builtin", "field": field}))
    train(inputs, options.output)


if __name__ == "__main__":
    main()
