"""Pairing candidates whose hits are not known, as in LST's ntuple."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from driftline.compare._by_hits import best_first

# As wide as the score's "close kinematics", since LST gives a T5 the direction of its hits, not of its momentum.
_ETA, _PHI, _PT_SHARE, _INVERSE_PT = 0.3, 0.5, 0.3, 0.02


def pair_by_direction(a: pa.Table, b: pa.Table) -> Iterator[tuple[int, int]]:
    """The nearest first. Where both have `particle`, two of one particle pair at any distance, and of two never."""
    has_truth = "particle" in a.column_names and "particle" in b.column_names
    first_particles, second_particles = (
        np.asarray(table["particle"]) if has_truth else np.full(len(table), -1) for table in (a, b)
    )
    pt, eta, phi = (np.asarray(b[name], dtype=np.float64) for name in ("pt", "eta", "phi"))
    rivals: list[tuple[float, int, int]] = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for first, (own_pt, own_eta, own_phi) in enumerate(np.column_stack([a["pt"], a["eta"], a["phi"]])):
            particle = first_particles[first]
            same = (second_particles == particle) & (particle >= 0)
            may_be_same = (second_particles < 0) | (particle < 0)
            rows = np.flatnonzero(same | (may_be_same & (np.abs(eta - own_eta) < _ETA)))
            turn = np.abs(np.remainder(phi[rows] - own_phi + np.pi, 2 * np.pi) - np.pi) / _PHI
            stretch = np.fmin(
                np.abs(pt[rows] / own_pt - 1) / _PT_SHARE, np.abs(1 / pt[rows] - 1 / own_pt) / _INVERSE_PT
            )
            distance = np.sqrt(((eta[rows] - own_eta) / _ETA) ** 2 + turn**2 + stretch**2)
            rank = np.where(same[rows], -1 / (1 + np.nan_to_num(distance, nan=np.inf)), distance)
            kept = same[rows] | ((turn < 1) & (stretch < 1))
            rivals += ((cost, first, row) for cost, row in zip(rank[kept].tolist(), rows[kept].tolist(), strict=True))
    return best_first(rivals)
