"""Simulates zero-suppressed digits on the pad plane of the ALICE TPC.

    python -m validation.make_tpc_digits digits.parquet --occupancy 0.1 --time-bins 4000 --truth truth.parquet

Helical tracks and low-momentum loopers ionise the gas. The charge diffuses while it drifts, and is shared between
pads, shaped, overlaid with noise, zero-suppressed and digitised. Tracks start at independent uniform times, and each
sector is simulated on its own. Files ending in .csv or .csv.gz are written as text, and all others as Parquet.

digits  sector, row, pad, time and charge (ADC), sorted by sector, time, row and pad. With --labels also `labels`:
        the tracks behind the digit, the largest share first, between spaces.
truth   A line for each track and row: sector, row, track; pad and time of the geometric crossing (pad centres are
        integers, and time includes the mean shaping delay); sigma_pad, sigma_time, charge and q_max of that
        crossing's own signal before noise and saturation; and looper (0 or 1).
"""

import argparse
from dataclasses import fields
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from validation.arrays import Columns
from validation.command import new_parser, require_distinct, run, written_whole
from validation.tpc.pad_plane import PADS_IN_SECTOR, SECTORS
from validation.tpc.sector import Conditions, find_rate, join, simulate_sector


def write(columns: Columns, path: Path) -> None:
    table = pa.table(columns)
    with written_whole(path) as pending:
        if not path.name.endswith((".csv", ".csv.gz")):
            pyarrow.parquet.write_table(table, pending, compression="zstd")
            return
        with pa.output_stream(pending) as stream:
            stream.write((",".join(columns) + "\n").encode())
            pyarrow.csv.write_csv(table, stream, pyarrow.csv.WriteOptions(include_header=False, quoting_style="none"))


def parse_options() -> argparse.Namespace:
    parser = new_parser(__doc__)
    add = parser.add_argument
    add("digits", type=Path, help="the file to write")
    add("--truth", type=Path, help="also write the true crossings here")
    add("--labels", action="store_true", help="add track labels to the digits (slower)")
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--occupancy", type=float, default=0.05, help="about this share of cells fires; default: %(default)s")
    add("--sectors", type=int, nargs="+", default=[0], choices=range(SECTORS), metavar="S", help="0 to 35; default: 0")
    add("--time-bins", type=int, default=1000, help="default: %(default)s")
    add("--noise", type=float, default=0.7, help="of the electronics, in ADC counts; default: %(default)s")
    add("--threshold", type=float, default=2.0, help="the least charge that is kept; default: %(default)s")
    add("--fraction-bits", type=int, default=2, help="binary places kept in the charge; default: %(default)s")
    add("--looper-fraction", type=float, default=0.05, help="share of tracks that are loopers; default: %(default)s")
    add("--noisy-pads", type=int, default=0, help="pads in each sector with a raised, restless baseline")
    options = parser.parse_args()
    if not 0 < options.occupancy <= 0.9 or options.time_bins < 1:
        parser.error("--occupancy must lie in (0, 0.9], and --time-bins must be positive")
    if min(options.seed, options.noise, options.noisy_pads) < 0 or not 0 <= options.looper_fraction <= 1:
        parser.error("--seed, --noise and --noisy-pads must not be negative, and --looper-fraction must lie in [0, 1]")
    require_distinct(options.digits, options.truth)
    return options


def main() -> None:
    options = parse_options()
    conditions = Conditions(**{field.name: getattr(options, field.name) for field in fields(Conditions)})
    rate = find_rate(options.occupancy, conditions)
    sectors = [
        simulate_sector(np.random.default_rng([options.seed, sector]), sector, rate, conditions)
        for sector in sorted(set(options.sectors))
    ]
    digits = join([digits for digits, _ in sectors])
    write(digits, options.digits)
    if options.truth:
        write(join([truth for _, truth in sectors]), options.truth)
    count = len(digits["pad"])
    print(f"{count} digits, occupancy {count / (len(sectors) * PADS_IN_SECTOR * conditions.time_bins):.4f}")


if __name__ == "__main__":
    run(main)
