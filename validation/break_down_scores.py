"""Breaks the scores of score_tracks down by eta, pT, species and vertex radius, for several finders side by side.

    python -m validation.break_down_scores pu200.parquet driftline.parquet lst.parquet

Efficiencies count all collisions. Unless a row says otherwise, its particles have pT > 0.9 GeV and |eta| < 2.4, and
were born within 2.5 cm of the beam line. In brackets is the share found with outer hits. Where candidates have errors,
a last table gives the bias and pulls of the pT5s. A width is half the central 68%.
"""

from pathlib import Path

import numpy as np

from validation.arrays import Columns
from validation.command import new_parser, run
from validation.scoring.groups import candidate_groups, particle_groups, print_table
from validation.scoring.matches import FIT_COLUMNS, Matches, pulls, read_matches, read_particles, width

FEWEST_FOR_A_WIDTH = 10


def print_efficiencies(sim: Columns, finders: dict[str, Matches]) -> None:
    groups = {key: np.flatnonzero(group) for key, group in particle_groups(sim).items() if group.any()}
    rows = [[key, str(len(group))] for key, group in groups.items()]
    for matches in finders.values():
        with_outer_hits = matches.of_types("pT5", "pT3", "T5", "T4").particle
        for row, group in zip(rows, groups.values(), strict=True):
            row.append(f"{np.isin(group, matches.particle).mean():.1%} ({np.isin(group, with_outer_hits).mean():.1%})")
    print_table(["Efficiency", "n", *finders], rows)


def print_fake_rates(finders: dict[str, Matches]) -> None:
    rows: dict[str, list[str]] = {}
    for matches in finders.values():
        fake = ~np.isin(np.arange(len(matches.found["pt"])), matches.candidate)
        for key, group in candidate_groups(matches.found).items():
            rows.setdefault(key, [key]).append(f"{fake[group].mean():.1%} of {group.sum()}" if group.any() else "-")
    print_table(["Fake rate", *finders], list(rows.values()))


def print_fit(name: str, sim: Columns, matches: Matches) -> None:
    error = matches.found["pt"][matches.candidate] / sim["pt"][matches.particle] - 1
    pull, groups = pulls(sim, matches), particle_groups(sim)
    # Bremsstrahlung would hide everything else, so electrons have a row of their own.
    others = groups["all"] & ~groups["electrons"]
    chosen = {key: others & group for key, group in groups.items() if key.startswith(("eta", "pT"))}
    rows = []
    for key, group in (chosen | {"electrons": groups["electrons"]}).items():
        if (mine := group[matches.particle]).sum() >= FEWEST_FOR_A_WIDTH:
            of_pt = [100 * np.median(error[mine]), 100 * width(error[mine]), np.median(pull["pt"][mine])]
            widths = [width(values[mine]) for values in pull.values()]
            rows.append([key, str(mine.sum()), *(f"{value:.2f}" for value in (*of_pt, *widths))])
    header = [f"Fit of {name}", "n", "pt bias %", "pt width %", "pt pull median", *(f"{key} pull" for key in pull)]
    print_table(header, rows)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("candidates", type=Path, nargs="+", help="a column for each, headed by the file's name")
    options = parser.parse_args()
    if len({path.stem for path in options.candidates}) < len(options.candidates):
        parser.error("the files of candidates need different names")
    sim = read_particles(options.events)
    finders = {path.stem: read_matches(options.events, path) for path in options.candidates}
    print_efficiencies(sim, finders)
    print_fake_rates(finders)
    for name, matches in finders.items():
        if set(FIT_COLUMNS) <= set(matches.found):
            print_fit(name, sim, matches.of_types("pT5"))


if __name__ == "__main__":
    run(main)
