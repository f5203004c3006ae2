"""An event of ACTS's CSV output as TrackML's four tables, with the flaws that Fatras lacks."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from numpy.random import Generator

from validation.trackml.layout import MODULE, SENSORS, half_grids, particle_ids
from validation.trackml.modules import noise
from validation.trackml.weights import hit_weights

TRUE_STATE = ["tx", "ty", "tz", "tpx", "tpy", "tpz"]
FIRST_HADRON = 100  # of the PDG's codes
NEVER = 10**6


@dataclass(frozen=True)
class Flaws:
    efficiency: float
    absorption: float
    noise: float


def surviving(rng: Generator, crossings: pd.DataFrame, particles: pd.DataFrame, flaws: Flaws) -> pd.DataFrame:
    """Fatras has no nuclear interactions, so hadrons are ended here, at random."""
    last = pd.Series(rng.geometric(max(flaws.absorption, 1e-12), len(particles)), particles.particle_id)
    last[particles.particle_type.abs().to_numpy() < FIRST_HADRON] = NEVER
    reached = crossings["index"] < crossings.particle_id.map(last)
    return crossings[reached & (rng.random(len(crossings)) < flaws.efficiency)]


def cell_table(cells: pd.DataFrame, hits: pd.DataFrame) -> pd.DataFrame:
    """ACTS counts channels from the edge of the volume's grid, and TrackML from that of the module."""
    cells = cells.merge(hits, on="measurement_id")
    half_u, half_v = half_grids(cells.volume_id).T
    cells["ch0"] = (cells.channel0 - half_u + cells.module_maxhu / cells.pitch_u).round().astype(int)
    cells["ch1"] = (cells.channel1 - half_v + cells.module_hv / cells.pitch_v).round().astype(int)
    binary = cells.volume_id.isin([volume for volume, sensor in SENSORS.items() if sensor.binary])
    cells["value"] = cells.value.mask(binary, 1).round(2)
    return cells.sort_values("hit_id", kind="stable")[["hit_id", "ch0", "ch1", "value"]]


def convert(rng: Generator, stem: Path, modules: pd.DataFrame, flaws: Flaws) -> dict[str, pd.DataFrame]:
    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(f"{stem}-{name}.csv")

    particles, crossings = read("particles_simulated"), read("hits")
    particles["particle_id"], crossings["particle_id"] = particle_ids(particles), particle_ids(crossings)
    particles = particles[particles.q != 0].drop_duplicates("particle_id").astype({"q": int})
    crossings = surviving(rng, crossings, particles, flaws).drop(columns="geometry_id")
    hits = read("measurements").merge(read("measurement-simhit-map"))
    hits = hits.merge(crossings, left_on="hit_id", right_index=True)
    hits = hits.rename(columns={f"global_{axis}": axis for axis in "xyz"})

    noise_hits, noise_cells = noise(rng, modules, rng.poisson(flaws.noise * len(modules)))
    hits = pd.concat([hits[noise_hits.columns], noise_hits]).join(modules, on="geometry_id")
    # Shuffled within each module, so that a hit's number says nothing about its particle.
    hits = hits.sample(frac=1, random_state=rng).sort_values(MODULE, kind="stable").reset_index(drop=True)
    hits["hit_id"] = hits.index + 1

    particles["nhits"] = particles.particle_id.map(hits.particle_id.value_counts()).fillna(0).astype(int)
    particles = particles[["particle_id", "particle_type", "vx", "vy", "vz", "px", "py", "pz", "q", "nhits"]]
    return {
        "hits": hits[["hit_id", "x", "y", "z", *MODULE]],
        "cells": cell_table(pd.concat([read("cells")[noise_cells.columns], noise_cells]), hits),
        "particles": particles,
        "truth": hits[["hit_id", "particle_id", *TRUE_STATE]].assign(weight=hit_weights(hits, particles)),
    }
