"""Scores TPC clusters against the true crossings from make_tpc_digits --truth.

    python -m validation.score_clusters truth.parquet clusters.parquet

The clusters need sector, row, and either pad and time or pad_packed and time_packed. Within a row, clusters and
crossings are paired one to one, nearest first, up to 1.5 cells apart.

efficiency             The paired share of the crossings that are not loopers' and have q_max >= 6.
precise                The share of those crossings whose cluster lies within 0.25 cells.
fake_rate              The share of clusters paired with no crossing at all, second clusters of one included.
pad_error, time_error  The 68th percentile of the absolute residuals, in cells.
charge_response        The median of q_tot over the crossing's charge; charge_resolution is that ratio's spread: half
                       the width of its central 68%, over its median.
sigma_pad_response, sigma_time_response    The same median for the widths.
dedx_resolution        The spread, over tracks with ten clusters or more, of the mean of the lowest 70% of their
                       clusters' charges over that of their crossings'. Charges are in units of their row's median.
looper_rejection       The unpaired share of the loopers' crossings with q_max >= 6.

Those from charge_response on are left out if the files lack what they need.
"""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.spatial import cKDTree

from validation.arrays import Floats, Ints
from validation.command import new_parser, open_parquet, require_columns, run
from validation.tpc.responses import responses

MAX_DISTANCE, PRECISE_DISTANCE, MIN_Q_MAX = 1.5, 0.25, 6.0
PACKED_PER_CELL = 64


def positions(table: pa.Table, path: Path) -> Floats:
    """Columns (row, pad, time), with rows so far apart that no pair spans two."""
    suffix, per_cell = ("_packed", PACKED_PER_CELL) if "pad_packed" in table.column_names else ("", 1)
    names = ["sector", "row", f"pad{suffix}", f"time{suffix}"]
    require_columns(path, table.column_names, names)
    sector, row, pad, time = (table[name].to_numpy().astype(np.float64) for name in names)
    return np.column_stack([10 * (1000 * sector + row), pad / per_cell, time / per_cell])


def pair(truth: Floats, clusters: Floats) -> Ints:
    """For each crossing, the index of its cluster, or -1."""
    near = cKDTree(truth).sparse_distance_matrix(cKDTree(clusters), MAX_DISTANCE, output_type="ndarray")
    near.sort(order=["v", "i", "j"])
    partner, taken = [-1] * len(truth), [False] * len(clusters)
    for crossing, cluster in zip(near["i"].tolist(), near["j"].tolist(), strict=True):
        if partner[crossing] < 0 and not taken[cluster]:
            partner[crossing], taken[cluster] = cluster, True
    return np.array(partner)


def score(truth_path: Path, clusters_path: Path) -> dict[str, float]:
    table = open_parquet(truth_path, ["looper", "q_max"]).read()
    cluster_table = open_parquet(clusters_path).read()
    truth, clusters = positions(table, truth_path), positions(cluster_table, clusters_path)
    partner = pair(truth, clusters)
    looper, strong = table["looper"].to_numpy() != 0, table["q_max"].to_numpy() >= MIN_Q_MAX
    wanted, loopers = strong & ~looper, strong & looper
    found = wanted & (partner >= 0)
    if not found.any():
        raise ValueError(f"no cluster of {clusters_path} lies near a wanted crossing of {truth_path}")
    residual = np.abs(clusters[partner[found]] - truth[found])[:, 1:]
    pad_error, time_error = np.percentile(residual, 68, axis=0)
    return {
        "clusters": len(clusters),
        "efficiency": float(found.sum() / wanted.sum()),
        "fake_rate": float(1 - (partner >= 0).sum() / len(clusters)),
        "precise": float((np.hypot(*residual.T) < PRECISE_DISTANCE).sum() / wanted.sum()),
        "pad_error": float(pad_error),
        "time_error": float(time_error),
        **responses(table.filter(wanted), cluster_table, partner[wanted]),
        **({"looper_rejection": float(np.mean(partner[loopers] < 0))} if loopers.any() else {}),
    }


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("truth", type=Path, help="Parquet")
    parser.add_argument("clusters", type=Path, help="Parquet")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options = parser.parse_args()
    scores = score(options.truth, options.clusters)
    print(json.dumps(scores) if options.json else "\n".join(f"{name:20}{x:12.6g}" for name, x in scores.items()))


if __name__ == "__main__":
    run(main)
