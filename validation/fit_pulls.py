"""Prints the widths and medians of the pulls of all matched candidates with a seed and outer hits, by true pT.

    python -m validation.fit_pulls muons.parquet candidates.parquet

A pull is the fitted value less the true one, over the stated error. A width is half the central 68%.
"""

from pathlib import Path

import numpy as np

from validation.command import new_parser, require_columns, run
from validation.scoring.groups import bins, print_table
from validation.scoring.matches import FIT_COLUMNS, pulls, read_matches, read_particles, width

PT_EDGES = (0, 2, 10, np.inf)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("candidates", type=Path)
    options = parser.parse_args()
    sim, matches = read_particles(options.events), read_matches(options.events, options.candidates)
    require_columns(options.candidates, matches.found, FIT_COLUMNS)
    matches = matches.of_types("pT5", "pT3")
    pull, pt = pulls(sim, matches), sim["pt"][matches.particle]
    groups = {key: group for key, group in bins("pT", pt, PT_EDGES, np.ones(len(pt), bool)).items() if group.any()}
    for title, measure in (("Width", width), ("Median", np.median)):
        rows = [
            [key, str(group.sum()), *(f"{measure(values[group]):.2f}" for values in pull.values())]
            for key, group in groups.items()
        ]
        print_table([title, "n", *pull], rows)


if __name__ == "__main__":
    run(main)
