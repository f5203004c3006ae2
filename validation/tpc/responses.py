"""How well clusters give the charges and widths of their crossings."""

import numpy as np
import pyarrow as pa

from validation.arrays import Floats, Ints

PACKED_PER_SIGMA = 32
TRUNCATION, MIN_TRACK_CLUSTERS = 0.7, 10


def spread(ratios: Floats) -> float:
    low, middle, high = np.percentile(ratios, [16, 50, 84])
    return float((high - low) / 2 / middle)


def truncated_mean(charges: Floats) -> float:
    return float(np.sort(charges)[: int(TRUNCATION * len(charges) + 0.5)].mean())


def dedx_ratios(crossings: pa.Table, found: Floats) -> Floats:
    """`found` is each crossing's q_tot, or NaN."""
    sector, track, row, true = (crossings[name].to_numpy() for name in ("sector", "track", "row", "charge"))
    unit = np.ones(len(row))
    for number in np.unique(row):
        unit[row == number] = np.median(true[row == number])
    key = sector.astype(np.int64) << 32 | track
    order = np.argsort(key)
    ratios = []
    for own in np.split(order, np.flatnonzero(np.diff(key[order])) + 1):
        seen = own[np.isfinite(found[own])]
        if len(seen) >= MIN_TRACK_CLUSTERS:
            ratios.append(truncated_mean(found[seen] / unit[seen]) / truncated_mean(true[own] / unit[own]))
    return np.array(ratios)


def responses(crossings: pa.Table, clusters: pa.Table, partner: Ints) -> dict[str, float]:
    """`partner` is each crossing's cluster, or -1."""

    def measured(name: str, true_name: str) -> tuple[Floats, Floats]:
        """For each crossing its cluster's value or NaN, and the ratios to the truth that exist."""
        column, steps = (name, 1) if name in clusters.column_names else (f"{name}_packed", PACKED_PER_SIGMA)
        if column not in clusters.column_names or true_name not in crossings.column_names:
            return np.empty(0), np.empty(0)
        values = np.where(partner >= 0, clusters[column].to_numpy()[partner] / steps, np.nan)
        true = crossings[true_name].to_numpy()
        known = (partner >= 0) & (true > 0)
        return values, values[known] / true[known]

    scores: dict[str, float] = {}
    charges, ratios = measured("q_tot", "charge")
    if len(ratios):
        scores |= {"charge_response": float(np.median(ratios)), "charge_resolution": spread(ratios)}
    for name in ("sigma_pad", "sigma_time"):
        if len(widths := measured(name, name)[1]):
            scores[f"{name}_response"] = float(np.median(widths))
    if len(ratios) and "track" in crossings.column_names and len(by_track := dedx_ratios(crossings, charges)):
        scores["dedx_resolution"] = spread(by_track)
    return scores
