"""Reads out the collisions of simulate_collisions, and writes events with the columns of make_lst_events.

    python -m validation.make_geant4_events ttbar.bin --pileup 200 --library minbias.bin --seed 1 \\
        --geometry FOLDER --output pu200.parquet

Each collision of the input becomes an event, and pile-up is dealt from the shuffled library. These are not CMS's
simulation. What remains idealised:

Seeds   They come from the search of make_lst_events: pixel hits with Gaussian errors, a fit in a uniform field, and
        a random share of the overlapping triplets. A finder tuned on that simulation already knows their errors.
Hits    Perfect alignment and Lorentz correction; no dead modules, noise hits or radiation damage. 1% of the outer and
        1.5% of the pixel crossings are lost at random.
Matter  Estimated, smooth in azimuth, and too light beyond |eta| = 3. There is no calorimeter back-splash or neutron
        capture, unless --afterglow adds the stand-in of make_lst_events.

To save space, positions are rounded to 1.2 um, only pixel hits on seeds are written, and pile-up particles under
0.5 GeV only if a written hit names them.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from validation.command import new_parser, require_distinct, run
from validation.event_files import Branches, write_events
from validation.geant4.collisions import deal, read_collisions
from validation.geant4.event import read_out
from validation.tracker.tklayout import add_geometry_option, load_detector


def events(options: argparse.Namespace) -> Iterator[Branches]:
    hard_scatters = read_collisions(options.collisions)[: options.events]
    library = read_collisions(options.library) if options.library else []
    if len(library) < 1.5 * options.pileup:
        raise ValueError(f"--library has {len(library)} collisions, and needs 1.5 times as many as --pileup")
    detector, pileup = load_detector(options.geometry), deal(np.random.default_rng(options.seed), library)
    for entry, hard_scatter in enumerate(hard_scatters):
        rng = np.random.default_rng([options.seed, entry, 1])
        yield read_out(rng, detector, [hard_scatter, *islice(pileup, rng.poisson(options.pileup))], options.afterglow)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("collisions", type=Path, help="the hard scatters")
    parser.add_argument("--events", type=int, help="use only the first so many")
    parser.add_argument("--pileup", type=float, default=0.0, help="the mean number of extra collisions")
    parser.add_argument("--library", type=Path, help="minimum-bias collisions, for --pileup")
    parser.add_argument("--afterglow", type=float, default=0.0, help="soft background; make_lst_events has 1")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--output", type=Path, required=True, help="the Parquet file to write")
    add_geometry_option(parser)
    options = parser.parse_args()
    if min(options.pileup, options.afterglow, options.seed) < 0 or (options.events is not None and options.events < 1):
        parser.error("--events must be positive, and --pileup, --afterglow and --seed not negative")
    require_distinct(options.output, options.collisions, options.library)
    write_events(events(options), options.output)


if __name__ == "__main__":
    run(main)
