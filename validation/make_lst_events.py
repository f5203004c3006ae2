"""Simulates events in the CMS Phase-2 tracker (tkLayout's OT800_IT615), with the columns of CMS's trackingNtuple.

    python -m validation.make_lst_events ttbar --pileup 200 --events 20 --seed 3 --geometry FOLDER --output FILE

muons      Ten prompt muons, with pT log-uniform from 0.5 to 50 GeV and |eta| < 2.5.
displaced  Ten muons with |eta| < 2, born at radii log-uniform from 0.5 to 50 cm.
ttbar      Like a semileptonic top pair, plus four long-lived decays.
jets       Two jets of 1 to 2 TeV over an underlying event.

Event i depends only on the seed, i and the options. The field is uniform, the alignment perfect, the material a simple
map, and showers are parametrised. Seeds come from a search with Gaussian hit errors, and are not CMS's.
"""

from pathlib import Path

import numpy as np

from validation.command import new_parser, run
from validation.event_files import write_events
from validation.tracker.event import simulate
from validation.tracker.tklayout import add_geometry_option, load_detector
from validation.tracker.workloads import WORKLOADS


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("--events", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--pileup", type=float, default=0.0, help="the mean number of extra collisions")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--output", type=Path, required=True, help="the Parquet file to write")
    parser.add_argument("--sim-hit-positions", action="store_true", help="also write simhit_x, _y and _z")
    add_geometry_option(parser)
    options = parser.parse_args()
    if options.events < 1 or options.pileup < 0 or options.seed < 0:
        parser.error("--events must be positive, and --pileup and --seed not negative")
    detector = load_detector(options.geometry)
    streams = (np.random.default_rng([options.seed, entry]) for entry in range(options.events))
    events = (simulate(rng, detector, options.workload, options.pileup, options.sim_hit_positions) for rng in streams)
    write_events(events, options.output)


if __name__ == "__main__":
    run(main)
