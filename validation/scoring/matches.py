"""A whole file's particles, candidates and matches as flat columns, to be cut into groups."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from validation.arrays import Columns, Floats, Ints
from validation.command import open_parquet
from validation.scoring.candidates import events_with_candidates, is_valid, match
from validation.scoring.events import read_events
from validation.scoring.scores import particles_of

# A candidate's parameters, and the particle's that they estimate.
TRUE_PARAMETERS = {"pt": "pt", "eta": "eta", "phi": "phi", "d0": "pca_dxy", "z0": "pca_dz"}
FIT_COLUMNS = [name + suffix for name in TRUE_PARAMETERS for suffix in ("", "_error")]


class Matches(NamedTuple):
    found: Columns  # all candidates, matched or not
    candidate: Ints
    particle: Ints

    def of_types(self, *types: str) -> "Matches":
        chosen = np.isin(self.found["type"][self.candidate], types)
        return Matches(self.found, self.candidate[chosen], self.particle[chosen])


def read_particles(events: Path) -> Columns:
    parts = [particles_of(event) for event in read_events(events, also=("sim_pdgId", "sim_pca_dxy", "sim_pca_dz"))]
    if not parts:
        raise ValueError(f"{events} has no events")
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def read_matches(events: Path, candidates: Path) -> Matches:
    pairs, first_particle = [], 0
    for event, its_candidates in events_with_candidates(events, candidates):
        for candidate in its_candidates:
            if is_valid(event, candidate):
                pairs += [(candidate.row, first_particle + sim) for sim in match(event, candidate)[0]]
        first_particle += len(event.flat["sim_pt"])
    table = open_parquet(candidates).read()
    found = {name: table[name].to_numpy() for name in table.column_names}
    return Matches(found, *np.array(pairs, int).reshape(-1, 2).T)


def pulls(sim: Columns, matches: Matches) -> Columns:
    found, candidate, particle = matches
    return {
        name: (found[name][candidate] - sim[true][particle]) / found[f"{name}_error"][candidate]
        for name, true in TRUE_PARAMETERS.items()
    }


def width(values: Floats) -> float:
    """Half the central 68%."""
    low, high = np.percentile(values, [16, 84])
    return float(high - low) / 2
