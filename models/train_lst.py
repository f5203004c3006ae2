"""Remakes models/lst from the events in a folder. README.md has the commands that make those."""

import argparse
from pathlib import Path

from driftline.lst import TrackFinder
from driftline.training.lst import Input, train

GEANT4 = ("pu200", "ttbar", "jets", "pions", "electrons", "more_electrons", "displaced", "muons")
TOY = ("pu200", "jets", "displaced", "muons")
CENTRAL_FIELD = 3.8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("--geometry", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    events, field = options.events, options.events / "field.csv"

    # Geant4's detector is perfectly aligned, so all that its tracks miss by is scattering.
    aligned = TrackFinder(options.geometry, field=field, material="uniform", networks="none", alignment=0.001)
    material = aligned.estimate_material([events / "muons.parquet", events / "pions.parquet"])

    inputs = [Input(events / f"{name}.parquet", {}) for name in GEANT4]
    inputs += [Input(events / f"toy_{name}.parquet", {"field": CENTRAL_FIELD}) for name in TOY]
    # As they look to a user who has neither a map nor pixel hits.
    inputs += [
        Input(events / f"{name}.parquet", {"field": CENTRAL_FIELD, "pixel_hits": False})
        for name in ("pu200", "ttbar", "jets")
    ]
    train(inputs, options.output, geometry=options.geometry, field=field, material=material)


if __name__ == "__main__":
    main()
