"""The frames that the networks learn from, each with its last fifth held out."""

import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftline import InputError, tpc
from driftline._columns import tpc_source
from driftline._tables import TableLike
from driftline.training.tpc_samples import Samples, samples_of

HELD_OUT = 0.2


class Frame(NamedTuple):
    digits: TableLike
    truth: TableLike = None
    """The columns row, pad, time, sigma_pad, sigma_time, charge and q_max, and optionally sector, track and looper.
    Without it, the truth is estimated from the digits' Monte Carlo labels."""
    geometry: TableLike = None
    """For a frame on a pad plane of its own."""


@dataclass(frozen=True)
class HeldOut:
    name: str
    digits: TableLike
    options: dict[str, Any]
    truth: pa.Table
    first_time: float

    def clusters(self, networks: str = "none") -> tpc.Clusters:
        """Those of the whole frame."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* idle: the finder has no networks")  # The window's settings.
            return tpc.cluster(self.digits, labels=False, networks=networks, **self.options)

    def score(self, clusters: tpc.Clusters) -> dict[str, float]:
        return tpc.score(self.truth, clusters.table.filter(pc.field("time") >= self.first_time))


def _name(source: TableLike, number: int) -> str:
    return str(source) if isinstance(source, str | Path) else f"frame {number}"


def _truth_of(frame: Frame, source_name: str, options: dict[str, Any]) -> pa.Table:
    finder = tpc.ClusterFinder(**{name: value for name, value in options.items() if name != "axes"})
    truth = finder.truth_from_labels(frame.digits) if frame.truth is None else finder.truth(frame.truth)
    for name in ("pad", "time", "sigma_pad", "sigma_time", "charge"):
        values = np.asarray(truth[name])
        if not (values.any() and np.isfinite(values).all()):
            raise InputError(f"{source_name}: training needs a column {name} of finite numbers, not all 0")
    return truth


def load(
    frame: Frame, number: int, options: dict[str, Any], files: ExitStack
) -> tuple[Samples, HeldOut, dict[str, str]]:
    """The samples to learn from, the rest, and the neural settings. `files` keeps what O2's files were turned into."""
    name = _name(frame.digits, number)
    truth_name = name if frame.truth is None else _name(frame.truth, number)
    frame = frame._replace(digits=files.enter_context(tpc_source(frame.digits)))
    if frame.geometry is not None:
        options = options | {"geometry": frame.geometry}
    truth = _truth_of(frame, truth_name, options)
    windows = tpc.windows(frame.digits, truth=truth, **options)
    times = np.asarray(windows.peaks["time"])
    if len(times) == 0:
        raise InputError(f"{name}: there are no peaks")
    cut = float(np.quantile(times, 1 - HELD_OUT))
    unseen = times < cut - int(windows.settings["nnClusterizerSizeInputTime"])
    held_out = HeldOut(name, frame.digits, options, truth.filter(pc.field("time") >= cut), cut)
    return samples_of(windows, unseen), held_out, windows.settings
