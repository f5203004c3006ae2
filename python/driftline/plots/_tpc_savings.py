"""Efficiency against the share of clusters saved, as a rising class_threshold would trade them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline import _native
from driftline._tables import as_source
from driftline.plots._curve import Curve, rate_curve

_STEP, _MOST_SAVED = 2.5, 40
"""In percent."""


class Scored(NamedTuple):
    positions: pa.Table
    scores: NDArray[Any] | None


def _outcomes(truth: pa.Table, clusters: pa.Table) -> NDArray[Any]:
    """Whether each wanted crossing is found. Matching again lets a crossing pass to the next cluster."""
    crossings = _native.tpc_outcomes(as_source(truth), as_source(clusters))["crossings"]
    return np.asarray(crossings["found"])[np.asarray(crossings["wanted"]) > 0]


def saving_curves(truth: pa.Table, results: Mapping[str, Scored]) -> dict[str, Curve]:
    """Savings count against the first result. One without scores is a single point."""
    baseline = max(len(next(iter(results.values())).positions), 1)
    own = {label: 100 * (1 - len(result.positions) / baseline) for label, result in results.items()}
    first = max(np.rint(min(own.values()) / _STEP), -100 / _STEP)
    centres = _STEP * np.arange(first, max(_MOST_SAVED, *own.values()) / _STEP + 1)
    edges = np.append(centres - _STEP / 2, centres[-1] + _STEP / 2)
    curves = {}
    for label, (positions, scores) in results.items():
        points = {own[label]: _outcomes(truth, positions)}
        if scores is not None:
            best_first = np.argsort(-scores, kind="stable")
            for saved in centres[centres > own[label] + _STEP / 2]:
                kept = max(round(baseline * (1 - saved / 100)), 0)
                points[saved] = _outcomes(truth, positions.take(best_first[:kept]))
        savings = np.concatenate([np.full(len(found), saved) for saved, found in points.items()])
        curves[label] = rate_curve(savings, np.concatenate(list(points.values())), edges)
    return curves
