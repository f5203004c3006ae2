"""Compares two finders on wedges of sPHENIX's TPC, which have no truth.

    python -m validation.score_wedges wedge*.npy.gz --clusters neural*.parquet --baseline classical*.parquet

held_charge, baseline_held_charge    The sum of q_tot over that of the samples above the pedestal.
cluster_ratio                        The number of clusters over the baseline's.
least_row_ratio, most_row_ratio      That ratio in the rows where it is lowest and highest, over cluster_ratio.
first_row_ratio                      The same in row 0.
"""

import gzip
import json
from pathlib import Path

import numpy as np

from validation.arrays import Floats
from validation.command import new_parser, open_parquet, run

PEDESTAL, ROWS = 74.5, 16


def charge_in(wedge: Path) -> float:
    with gzip.open(wedge) as file:
        return float(np.maximum(np.load(file) - PEDESTAL, 0).sum())


def totals(paths: list[Path]) -> tuple[float, Floats]:
    """The charge, and the clusters in each row."""
    tables = [open_parquet(path, ["row", "q_tot"]).read() for path in paths]
    charges, rows = (np.concatenate([table[name].to_numpy() for table in tables]) for name in ("q_tot", "row"))
    return float(charges.sum()), np.bincount(rows, minlength=ROWS).astype(np.float64)


def score(wedges: list[Path], clusters: list[Path], baseline: list[Path]) -> dict[str, float]:
    given = sum(map(charge_in, wedges))
    (held, counts), (baseline_held, baseline_counts) = totals(clusters), totals(baseline)
    ratio = counts.sum() / baseline_counts.sum()
    by_row = counts / baseline_counts / ratio
    return {
        "held_charge": held / given,
        "baseline_held_charge": baseline_held / given,
        "cluster_ratio": float(ratio),
        "least_row_ratio": float(by_row.min()),
        "most_row_ratio": float(by_row.max()),
        "first_row_ratio": float(by_row[0]),
    }


def main() -> None:
    parser = new_parser(__doc__)
    add = parser.add_argument
    add("wedges", type=Path, nargs="+", help="gzipped NumPy arrays")
    add("--clusters", type=Path, nargs="+", required=True, help="Parquet, a file for each wedge")
    add("--baseline", type=Path, nargs="+", required=True, help="the same from the other finder")
    add("--json", action="store_true", help="print JSON instead of a table")
    options = parser.parse_args()
    if not len(options.wedges) == len(options.clusters) == len(options.baseline):
        parser.error("--clusters and --baseline need a file for each wedge")
    scores = score(options.wedges, options.clusters, options.baseline)
    print(json.dumps(scores) if options.json else "\n".join(f"{name:24}{x:8.4f}" for name, x in scores.items()))


if __name__ == "__main__":
    run(main)
