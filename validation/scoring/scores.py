"""Efficiencies, fake rates and duplicate rates, with LST's cuts."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from validation.arrays import Array, Columns
from validation.scoring.candidates import MIN_OUTER_SENSORS, Candidate, is_close, is_valid, match
from validation.scoring.events import Event

MIN_PT, MAX_ETA, CENTRAL_ETA = 0.9, 4.5, 2.4
MAX_VERTEX_Z, PROMPT_RADIUS = 30.0, 2.5
RADIUS_EDGES = (0, PROMPT_RADIUS, 5, 10, 20, 30, 60)


class Means:
    """Running means by name. A rate is the mean of booleans."""

    def __init__(self) -> None:
        self.sums: dict[str, float] = defaultdict(float)
        self.counts: dict[str, int] = defaultdict(int)

    def add(self, name: str, values: Array) -> None:
        self.sums[name] += float(values.sum())
        self.counts[name] += len(values)

    def summary(self) -> dict[str, dict[str, float | None]]:
        return {
            name: {"value": round(self.sums[name] / n, 5) if n else None, "n": n} for name, n in self.counts.items()
        }


def particles_of(event: Event) -> Columns:
    """The sim_* branches without that prefix, and the radius and z of each particle's vertex."""
    flat, vertex = event.flat, event.flat["sim_parentVtxIdx"]
    sim = {name.removeprefix("sim_"): values for name, values in flat.items() if name.startswith("sim_")}
    return sim | {"radius": np.hypot(flat["simvtx_x"], flat["simvtx_y"])[vertex], "z": flat["simvtx_z"][vertex]}


def is_eligible(sim: Columns) -> Array:
    in_range = (sim["pt"] > MIN_PT) & (np.abs(sim["eta"]) < MAX_ETA) & (np.abs(sim["z"]) < MAX_VERTEX_Z)
    return np.asarray(in_range & (sim["q"] != 0) & (sim["bunchCrossing"] == 0))


def add_efficiencies(means: Means, sim: Columns, found: Array, with_outer_hits: Array) -> Array:
    """Returns which particles the central efficiency counts."""
    eligible, radius = is_eligible(sim), sim["radius"]
    hard, central, prompt = sim["event"] == 0, np.abs(sim["eta"]) < CENTRAL_ETA, radius < PROMPT_RADIUS
    core: Array = eligible & hard & prompt & central
    means.add("efficiency", found[eligible & hard & prompt])
    means.add("efficiency_central", found[core])
    means.add("efficiency_central_with_outer_hits", with_outer_hits[core])
    means.add("efficiency_central_pt_above_50", found[core & (sim["pt"] > 50)])
    means.add("efficiency_central_all_collisions", found[eligible & prompt & central])
    for low, high in pairwise(RADIUS_EDGES):
        born_there = (radius >= low) & (radius < high)
        means.add(f"efficiency_radius_{low}_{high}", found[eligible & hard & central & born_there])
    return core


def add_rates(means: Means, candidates: list[Candidate], valid: Array, fake: Array, duplicate: Array) -> None:
    pt, eta = np.array([c.pt for c in candidates]), np.abs([c.eta for c in candidates])
    types = np.array([c.type for c in candidates], dtype=str)
    counted = ((pt > MIN_PT) & (eta < MAX_ETA)) | ~valid
    for name, flags in (("fake_rate", fake), ("duplicate_rate", duplicate)):
        means.add(name, flags[counted])
        means.add(f"{name}_central", flags[counted & ((eta < CENTRAL_ETA) | ~valid)])
        means.add(f"{name}_no_cuts", flags)
    for name in MIN_OUTER_SENSORS:
        means.add(f"fake_rate_{name}", fake[counted & (types == name)])
    means.add("invalid_rate", ~valid)


def score_event(event: Event, candidates: list[Candidate], means: Means) -> None:
    sim = particles_of(event)
    valid = np.array([is_valid(event, candidate) for candidate in candidates], dtype=bool)
    matches = [match(event, candidate) if ok else ({}, 0) for candidate, ok in zip(candidates, valid, strict=True)]
    times_found, longest, most_true = (np.zeros(len(sim["pt"]), int) for _ in range(3))
    with_outer_hits, close = (np.zeros(len(sim["pt"]), bool) for _ in range(2))
    for candidate, (particles, length) in zip(candidates, matches, strict=True):
        for particle, true_hits in particles.items():
            times_found[particle] += 1
            longest[particle] = max(longest[particle], length)
            most_true[particle] = max(most_true[particle], true_hits)
            with_outer_hits[particle] |= candidate.type != "pLS"
            close[particle] |= is_close(event, candidate, particle)

    found = times_found > 0
    core = add_efficiencies(means, sim, found, with_outer_hits)
    fake = np.array([not particles for particles, _ in matches], dtype=bool)
    duplicate = np.array([any(times_found[n] > 1 for n in particles) for particles, _ in matches], dtype=bool)
    add_rates(means, candidates, valid, fake, duplicate)
    means.add("hits_per_matched_track", longest[core & found])
    means.add("true_hits_per_matched_track", most_true[core & found])
    means.add("matched_with_close_kinematics", close[core & found])
    means.add("candidates_per_event", np.array([len(candidates)]))
