"""TPC cluster finding, as in ALICE O2. The options are those of the command line."""

import numbers
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline import _native
from driftline._native import TpcSummary as Summary
from driftline._tables import Found, TableLike, as_source, assignments

__all__ = [
    "Clusters",
    "Simulation",
    "Summary",
    "Windows",
    "cluster",
    "decode",
    "encode",
    "score",
    "simulate",
    "windows",
]


class Clusters(Found[Summary]):
    """The clusters of one frame. Its stages are peaks, peaks_kept, noisy_pads and digit_states."""


class Simulation(NamedTuple):
    digits: pa.Table
    truth: pa.Table


class Windows(NamedTuple):
    inputs: NDArray[np.float32]
    """One line per peak."""
    peaks: pa.Table
    """The columns sector, row, pad, time and charge."""
    settings: dict[str, str]
    """The neural settings by O2's names, as a network's ONNX metadata may state them."""


_NO_NETWORKS = (False, [None] * 3, False)


def _warn(lines: Iterable[str]) -> None:
    for line in lines:
        warnings.warn(line, stacklevel=3)


def _options(
    preset: str,
    config: str | os.PathLike[str] | None,
    settings: dict[str, float],
    tables: tuple[TableLike, TableLike, float | TableLike],
    execution: tuple[str, int, str],
    networks: tuple[bool, Sequence[str | os.PathLike[str] | None], bool],
    channel_map: TableLike = None,
) -> _native.TpcOptions:
    geometry, gain, pedestal = tables
    if isinstance(pedestal, numbers.Real):
        settings["pedestal"], pedestal = float(pedestal), None
    sources = (as_source(geometry), as_source(gain), as_source(pedestal))
    return _native.tpc_options(
        preset, config, assignments(settings), *sources, *execution, *networks, as_source(channel_map)
    )


def _digit_source(digits: TableLike) -> object:
    if isinstance(digits, np.ndarray) and not digits.dtype.names:
        return np.require(digits, digits.dtype.newbyteorder("="), "A")
    return as_source(digits)


def _axes(axes: str | Sequence[str]) -> str:
    return axes if isinstance(axes, str) else ",".join(axes)


def cluster(
    digits: TableLike,
    *,
    preset: str = "default",
    config: str | os.PathLike[str] | None = None,
    set: Mapping[str, float] | None = None,
    geometry: TableLike = None,
    gain: TableLike = None,
    pedestal: float | TableLike = None,
    axes: str | Sequence[str] = "",
    channel_map: TableLike = None,
    neural: bool = False,
    classifier: str | os.PathLike[str] | None = None,
    regressor: str | os.PathLike[str] | None = None,
    pair_regressor: str | os.PathLike[str] | None = None,
    onnx_runtime: bool = False,
    packed: bool = False,
    labels: bool = True,
    dump: bool = False,
    backend: str = "cpu",
    threads: int = 0,
    instruction_set: str = "",
    **settings: float,
) -> Clusters:
    """Finds the clusters in one time frame, with the GIL released. Bad input raises `driftline.InputError`.

    Args:
        digits: The columns row, pad, time and charge, and optionally sector and labels; a dense array; or a .zs file.
        preset: "default", or "o2-2024" for O2 of October 2024 exactly.
        config: A TOML file of settings, which win over the preset.
        set: Settings by our names or O2's, which win over `config`. They may also be given as keywords.
        geometry: "alice", or the columns row and pads. The default is ALICE's, or the shape of a dense array.
        gain: The columns sector, row, pad and gain.
        pedestal: One value, or the columns sector, row, pad and pedestal.
        axes: The axes of a dense array, as in "pad,time,row".
        channel_map: For link-based pages: a table, a folder of O2's four tables, or "stand-in".
        neural: Use the shipped networks, which learned a toy simulation.
        classifier: An ONNX network that decides on each peak.
        regressor: An ONNX network that measures one cluster.
        pair_regressor: An ONNX network that measures two.
        onnx_runtime: Give even dense networks to ONNX Runtime, in floats.
        packed: Give O2's integer fields instead of floats.
        labels: Pass on the digits' Monte Carlo labels, if they have any.
        dump: Also give the intermediate results, as `stages`.
        backend: "cpu" or "reference".
        threads: 0 takes every core.
        instruction_set: One of `driftline.instruction_sets()`. The default is the best.
    """
    options = _options(
        preset,
        config,
        {**(set or {}), **settings},
        (geometry, gain, pedestal),
        (backend, threads, instruction_set),
        (neural, [classifier, regressor, pair_regressor], onnx_runtime),
        channel_map,
    )
    table, stages, summary, lines = _native.tpc_cluster(
        _digit_source(digits), options, _axes(axes), packed, labels, dump
    )
    _warn([*lines, *summary.warnings()])
    return Clusters(table, stages, summary)


def decode(pages: str | os.PathLike[str], *, channel_map: TableLike = None, **settings: float) -> pa.Table:
    """The digits in a .zs file. The settings are first_orbit, triggered and skip_bad_pages."""
    options = _options("default", None, settings, (None, None, None), ("cpu", 1, ""), _NO_NETWORKS, channel_map)
    digits, lines = _native.tpc_decode(pages, options)
    _warn(lines)
    return digits


def encode(
    digits: TableLike,
    pages: str | os.PathLike[str],
    *,
    format: str = "link_dense",
    channel_map: TableLike = None,
    first_orbit: int = 0,
) -> None:
    """Writes digits as a .zs file. The formats are row_10bit, row_12bit, link_improved and link_dense."""
    _native.tpc_encode(_digit_source(digits), pages, format, as_source(channel_map), first_orbit)


def windows(
    digits: TableLike,
    *,
    preset: str = "default",
    config: str | os.PathLike[str] | None = None,
    set: Mapping[str, float] | None = None,
    geometry: TableLike = None,
    gain: TableLike = None,
    pedestal: float | TableLike = None,
    axes: str | Sequence[str] = "",
    backend: str = "cpu",
    threads: int = 0,
    instruction_set: str = "",
    **settings: float,
) -> Windows:
    """What a network is given for each peak, by sector, row, pad and time. The options are those of `cluster`."""
    execution = (backend, threads, instruction_set)
    options = _options(preset, config, {**(set or {}), **settings}, (geometry, gain, pedestal), execution, _NO_NETWORKS)
    inputs, peaks, used = _native.tpc_windows(_digit_source(digits), options, _axes(axes))
    return Windows(inputs, peaks, dict(used))


def simulate(
    *, geometry: TableLike = "alice", sectors: Iterable[int] = (0,), threads: int = 0, **settings: float
) -> Simulation:
    """Makes digits and their truth with a toy simulation.

    The settings are seed, occupancy, time_bins, looper_fraction, noise, threshold, noisy_pads, labels, momentum,
    collisions, landau_tail, gain, diffusion, pad_response and spread.
    """
    return Simulation(*_native.tpc_simulate(as_source(geometry), list(sectors), assignments(settings), threads))


def score(truth: TableLike, clusters: TableLike) -> dict[str, float]:
    """Compares clusters with the truth: clusters, efficiency, fake_rate, precise, pad_error and time_error."""
    return dict(_native.tpc_score(as_source(truth), as_source(clusters)))
