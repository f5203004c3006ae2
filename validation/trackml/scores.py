"""TrackML's score, and efficiencies and fake rates above cuts in pT."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from validation.trackml.layout import is_first_generation

PT_CUTS = (1.0, 0.3)
PROMPT_RADIUS = 1.0
UNIFORM_RADIUS, UNIFORM_Z = 600.0, 1600.0  # Within these the field is even enough for a circle.
GEV_PER_TESLA_MM = 0.2998e-3


@dataclass(frozen=True)
class Cuts:
    min_hits: int
    max_eta: float
    field: float


def majorities(tracks: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """For each track: its length, its commonest particle, and what the two share."""
    hits = tracks.merge(truth, on="hit_id")
    pairs = hits[hits.particle_id != 0].groupby(["track_id", "particle_id"]).weight.agg(shared="size", weight="sum")
    best = pairs.reset_index().sort_values("shared", kind="stable").drop_duplicates("track_id", keep="last")
    table = hits.groupby("track_id").size().to_frame("length")
    # Filling with NaN would turn the 64-bit ids into floats.
    table = table.join(best.set_index("track_id").reindex(table.index, fill_value=0))
    table["true_length"] = table.particle_id.map(truth.particle_id.value_counts())
    table["pure"] = 2 * table.shared > table.length
    table["matched"] = table.pure & (2 * table.shared > table.true_length)
    return table


def circle_pt(tracks: pd.DataFrame, hits: pd.DataFrame, field: float) -> pd.Series:
    points = tracks.merge(hits, on="hit_id")
    points["r"] = np.hypot(points.x, points.y)
    points = points[(points.r < UNIFORM_RADIUS) & (points.z.abs() < UNIFORM_Z)].sort_values("r")
    far = points.groupby("track_id").last()
    points["from_halfway"] = (points.r - points.track_id.map(far.r) / 2).abs()
    mid = points.sort_values("from_halfway", kind="stable").groupby("track_id").first()
    radius = far.r * mid.r * np.hypot(far.x - mid.x, far.y - mid.y) / (2 * (far.x * mid.y - far.y * mid.x).abs())
    return GEV_PER_TESLA_MM * field * radius


def ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def rates(table: pd.DataFrame, wanted: pd.Series, counted: pd.DataFrame) -> dict[str, float | None]:
    theirs = table[table.pure & table.particle_id.isin(wanted)]
    perfect = theirs[(theirs.shared == theirs.length) & (theirs.shared == theirs.true_length)]
    with_a_track = theirs.particle_id.nunique()
    return {
        "particles": len(wanted),
        "efficiency": ratio(theirs.particle_id[theirs.matched].nunique(), len(wanted)),
        "perfect": ratio(perfect.particle_id.nunique(), len(wanted)),
        "duplicates": ratio(len(theirs) - with_a_track, with_a_track),
        "tracks": len(counted),
        "fakes": ratio(int((~counted.pure).sum()), len(counted)),
    }


def score_event(
    hits: pd.DataFrame, truth: pd.DataFrame, particles: pd.DataFrame, tracks: pd.DataFrame, cuts: Cuts
) -> dict[str, object]:
    tracks = tracks[tracks.track_id > 0].drop_duplicates()
    if len(unknown := tracks.hit_id[~tracks.hit_id.isin(truth.hit_id)]):
        raise ValueError(f"the tracks name hits that the event does not have, such as {unknown.iloc[0]}")
    exclusive, table = majorities(tracks.drop_duplicates("hit_id"), truth), majorities(tracks, truth)
    table["pt"] = circle_pt(tracks, hits, cuts.field)
    scores = {"score": exclusive.weight[exclusive.matched].sum() / truth.weight.sum(), "tracks": len(table)}

    pt = np.hypot(particles.px, particles.py)
    eligible = is_first_generation(particles.particle_id) & (np.hypot(particles.vx, particles.vy) < PROMPT_RADIUS)
    eligible &= particles.particle_id.map(truth.particle_id.value_counts()) >= cuts.min_hits
    eligible &= np.abs(np.arcsinh(particles.pz / pt)) < cuts.max_eta
    for cut in PT_CUTS:
        counted = table[(table.length >= cuts.min_hits) & (table.pt > cut)]
        scores[f"pt>{cut:g}"] = rates(table, particles.particle_id[eligible & (pt > cut)], counted)
    return scores
