"""The rows of a table of scores: which particles or candidates each counts, and how the table is printed."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from validation.arrays import Array, Columns
from validation.scoring.candidates import MIN_OUTER_SENSORS
from validation.scoring.scores import CENTRAL_ETA, MAX_ETA, MIN_PT, PROMPT_RADIUS, RADIUS_EDGES, is_eligible

SPECIES = {
    "muons": [13],
    "electrons": [11],
    "pions": [211],
    "kaons": [321],
    "protons": [2212],
    "hyperons": [3112, 3222, 3312, 3334],
}
ETA_EDGES, PT_EDGES = (0, 0.8, 1.6, 2.0, CENTRAL_ETA, MAX_ETA), (MIN_PT, 1.5, 3, 10, 50, 200, np.inf)


def bins(label: str, values: Array, edges: Sequence[float], among: Array) -> Columns:
    return {f"{label} {low}-{high}": among & (values >= low) & (values < high) for low, high in pairwise(edges)}


def particle_groups(sim: Columns) -> Columns:
    eta, eligible = np.abs(sim["eta"]), is_eligible(sim)
    prompt, central = eligible & (sim["radius"] < PROMPT_RADIUS), eligible & (eta < CENTRAL_ETA)
    return {
        "all": prompt & central,
        **bins("eta", eta, ETA_EDGES, prompt),
        **bins("pT", sim["pt"], PT_EDGES, prompt & central),
        **{name: prompt & central & np.isin(np.abs(sim["pdgId"]), codes) for name, codes in SPECIES.items()},
        **bins("radius", sim["radius"], RADIUS_EDGES[1:], central),
    }


def candidate_groups(found: Columns) -> Columns:
    eta = np.abs(found["eta"])
    counted = (found["pt"] > MIN_PT) & (eta < MAX_ETA)
    return {
        "all": counted,
        **bins("eta", eta, ETA_EDGES, counted),
        **bins("pT", found["pt"], PT_EDGES, counted),
        **{name: counted & (found["type"] == name) for name in MIN_OUTER_SENSORS},
    }


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(row) + " |")
    print()
