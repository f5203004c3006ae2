"""Simulates top pairs with pile-up in ACTS's Generic detector, and writes TrackML's files.

    python -m validation.make_acts_events FOLDER --seed 1 --events 2

Pythia 8 makes the collisions. ACTS's Fatras takes the particles through a solenoid like TrackML's, with scattering,
energy loss and photon conversion, and ACTS digitises the crossings. Hadrons are then ended at random, hits dropped
and noise added. As in TrackML, particles start above 0.15 GeV in pT and within |eta| < 4. They lose far less energy
in this detector than in TrackML's, and the disks' modules have other numbers.

The files are detectors.csv.gz, field.csv.gz and eventNNNNNNNNN-{hits,cells,particles,truth}.csv.gz, in mm, GeV and
tesla. This needs the modules acts (PyPI's pyacts) and pythia8 (conda-forge's).
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from validation.command import new_parser, run
from validation.trackml.field import solenoid_field, uniform_field
from validation.trackml.files import write
from validation.trackml.modules import module_table
from validation.trackml.tables import TRUE_STATE, Flaws, convert

EVENTS_PER_SEED = 1000


def parse_options() -> argparse.Namespace:
    parser = new_parser(__doc__)
    add = parser.add_argument
    add("output", type=Path, help="the folder to write")
    add("--events", type=int, default=1, help="default: %(default)s")
    add("--seed", type=int, default=1, help="events are numbered from 1000 times this; default: %(default)s")
    add("--pileup", type=float, default=200, help="the mean number of soft collisions; default: %(default)s")
    add("--uniform-field", type=float, metavar="TESLA", help="in place of the solenoid")
    add("--efficiency", type=float, default=0.99, help="of a sensor; default: %(default)s")
    add(
        "--absorption",
        type=float,
        default=0.011,
        help="the chance that a hadron ends at a sensor; default: %(default)s",
    )
    add("--noise", type=float, default=0.95, help="the mean number of noise hits on a module; default: %(default)s")
    add("--slim", action="store_true", help="leave true positions and momenta out of the truth")
    options = parser.parse_args()
    if not (1 <= options.events <= EVENTS_PER_SEED and 1 <= options.seed < 10**6):
        parser.error(f"--events must be from 1 to {EVENTS_PER_SEED}, and --seed from 1 to 999999")
    if min(options.pileup, options.noise) < 0 or not (0 < options.efficiency <= 1 and 0 <= options.absorption < 1):
        parser.error(
            "--efficiency must lie in (0, 1] and --absorption in [0, 1); --pileup and --noise cannot be negative"
        )
    return options


def make_events(options: argparse.Namespace, work: Path) -> None:
    # Here, so that --help works without Pythia and ACTS.
    from validation.trackml.collisions import Collider
    from validation.trackml.fatras import simulate

    rng, collider = np.random.default_rng(options.seed), Collider(options.seed, options.pileup)
    for event in range(options.events):
        collider.bunch_crossing(rng).to_csv(work / f"event{event:09}-generated.csv", index=False)
    field = solenoid_field() if options.uniform_field is None else uniform_field(options.uniform_field)
    simulate(work, field, options.events, options.seed)
    modules = module_table(pd.read_csv(work / "detectors.csv"))
    options.output.mkdir(parents=True, exist_ok=True)
    write(modules, options.output / "detectors.csv.gz", digits=7)
    write(field, options.output / "field.csv.gz")
    flaws = Flaws(options.efficiency, options.absorption, options.noise)
    for event in range(options.events):
        stem = f"event{EVENTS_PER_SEED * options.seed + event:09}"
        tables = convert(rng, work / f"event{event:09}", modules, flaws)
        for kind, table in tables.items():
            path = options.output / f"{stem}-{kind}.csv.gz"
            if options.slim and kind == "truth":
                write(table.drop(columns=TRUE_STATE), path, digits=4)
            else:
                write(table, path)
        print(f"{stem}: {len(tables['hits'])} hits, {len(tables['particles'])} particles")


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as work:
        make_events(options, Path(work))


if __name__ == "__main__":
    run(main)
