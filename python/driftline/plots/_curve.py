"""Binned rates and percentiles, with their uncertainties."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Curve:
    """One result's points in one panel. A bin without entries is NaN."""

    edges: NDArray[np.float64]
    value: NDArray[np.float64]
    low: NDArray[np.float64]
    """With `high`, the 68% confidence interval."""
    high: NDArray[np.float64]
    count: NDArray[np.intp]
    """The entries behind each value."""


def _bins_of(x: NDArray[Any], edges: NDArray[np.float64]) -> NDArray[np.intp]:
    """The outermost bins take what lies beyond them, so that the bins add up to the score."""
    return np.searchsorted(edges[1:-1], x, side="right")


def rate_curve(x: NDArray[Any], passed: NDArray[Any], edges: ArrayLike) -> Curve:
    """The share that passed, with Wilson's interval, which stays sensible at 0, at 1 and for few entries."""
    edges = np.asarray(edges, np.float64)
    bins = _bins_of(x, edges)
    count = np.bincount(bins, minlength=len(edges) - 1)
    trials = np.where(count > 0, count, np.nan)
    value = np.bincount(bins, passed, minlength=len(count)) / trials
    centre = (value * trials + 0.5) / (trials + 1)
    reach = np.sqrt(value * (1 - value) * trials + 0.25) / (trials + 1)
    return Curve(edges, value, np.clip(centre - reach, 0, value), np.clip(centre + reach, value, 1), count)


def share_curve(x: NDArray[Any], edges: ArrayLike) -> Curve:
    """A histogram that adds up to 1."""
    edges = np.asarray(edges, np.float64)
    count = np.bincount(_bins_of(x, edges), minlength=len(edges) - 1)
    value, reach = np.where(count > 0, [count, np.sqrt(count)], np.nan) / max(len(x), 1)
    return Curve(edges, value, value - reach, value + reach, count)


def error_curve(x: NDArray[Any], residual: NDArray[Any], edges: ArrayLike) -> Curve:
    """The 68th percentile of the absolute residuals. Its interval follows from the binomial spread of its rank."""
    edges = np.asarray(edges, np.float64)
    bins = _bins_of(x, edges)
    count = np.bincount(bins, minlength=len(edges) - 1)
    points = np.full((3, len(count)), np.nan)
    share = 0.68
    for index in np.flatnonzero(count):
        reach = np.sqrt(share * (1 - share) / count[index])
        ranks = np.clip([share, share - reach, share + reach], 0, 1)
        points[:, index] = np.quantile(np.abs(residual[bins == index]), ranks)
    return Curve(edges, points[0], points[1], points[2], count)
