"""TPC cluster finding, as in ALICE O2. The options are those of the command line."""

import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline import _native
from driftline._columns import tpc_source
from driftline._native import TpcSummary as Summary
from driftline._pickling import Execution, carried, rebuild
from driftline._selection import Chosen, as_text
from driftline._tables import Found, TableLike, as_source, assignments, warn
from driftline._targets import TARGETS, by_crossing, with_targets
from driftline.settings import TpcSettings as Settings
from driftline.settings import TpcSimulationSettings as SimulationSettings

__all__ = [
    "ClusterFinder",
    "Clusters",
    "Settings",
    "Simulation",
    "SimulationSettings",
    "Summary",
    "Windows",
    "cluster",
    "decode",
    "encode",
    "score",
    "simulate",
    "truth_from_labels",
    "windows",
]


class Clusters(Found[Summary]):
    """The clusters of one frame. Its stages are peaks, peaks_kept, noisy_pads and digit_states."""


class Simulation(NamedTuple):
    """A frame of the toy simulation."""

    digits: pa.Table
    truth: pa.Table
    """Where each track crossed each row."""


class Windows(NamedTuple):
    """What the networks are given."""

    inputs: NDArray[np.float32]
    """One line per peak."""
    peaks: pa.Table
    """The columns sector, row, pad, time and charge. With a truth also crossings, the number that the peak stands for,
    and for each of the nearest three the `targets` and whether it is wanted, as in pad_offset_0 and wanted_0."""
    settings: dict[str, str]
    """The neural settings by O2's names, as a network's ONNX metadata may state them."""

    @property
    def targets(self) -> NDArray[np.float32]:
        """By peak, crossing and a regressor's output: the offsets in pad and time, both widths, and q_tot / q_max.

        The nearest of a peak's three crossings comes first, and a missing one is NaN.
        """
        if "crossings" not in self.peaks.column_names:
            raise _native.InputError("targets need windows(digits, truth=...)")
        return np.stack([by_crossing(self.peaks, name) for name in TARGETS], axis=2)


def _digit_source(digits: TableLike) -> object:
    if isinstance(digits, np.ndarray) and not digits.dtype.names:
        return np.require(np.ma.filled(digits, 0), digits.dtype.newbyteorder("="), "A")
    return as_source(digits)


def _axes(axes: str | Sequence[str]) -> str:
    return axes if isinstance(axes, str) else ",".join(axes)


class ClusterFinder:
    """A cluster finder with its settings, calibration and networks, ready for any number of frames.

    Threads may share it. A pickled finder carries the contents of its files, and so needs none where it is loaded.

    Args:
        geometry: "alice", or the columns row and pads. The default is ALICE's, or the shape of a dense array.
        preset: "default", "o2-2024" for O2 of October 2024 exactly, or "o2-2026".
        config: A TOML file of settings, or O2's .ini file. They win over the preset.
        configKeyValues: O2's settings, as in "GPU_rec_tpc.cfQMaxCutoff=4;...", which win over `config`.
        set: `Settings` or a dict, by our names or O2's, which win over `config`. They may also be given as keywords.
        gain: The columns sector, row, pad and gain, which multiplies the charge. O2's maps need `gain_map`.
        gain_map: O2's gains, which divide the charge: its CalDet in a .root file, or the same columns.
        pedestal: One value, or the columns sector, row, pad and pedestal.
        channel_map: For link-based pages: a table, a folder of O2's four tables, or "stand-in".
        networks: "none", "shipped", or a folder that `driftline tpc train` wrote.
        neural: Short for `networks="shipped"`. Those learned a toy simulation.
        classifier: An ONNX network that decides on each peak.
        regressor: An ONNX network that measures one cluster.
        pair_regressor: An ONNX network that measures two.
        onnx_runtime: Give even dense networks to ONNX Runtime, in floats.
        backend: "cpu", "reference", "cuda", "hip" or "cuda-on-host". All give the same bytes.
        threads: 0 takes every core.
        instruction_set: One of `driftline.instruction_sets()`. The default is the best.
        device: Which of `driftline.gpu_names()`.
        device_memory: The most bytes to hold there. 0 takes three quarters of what is free.
    """

    def __init__(
        self,
        geometry: TableLike = None,
        *,
        preset: str = "default",
        config: str | os.PathLike[str] | None = None,
        set: Mapping[str, float] | None = None,
        gain: TableLike = None,
        pedestal: float | TableLike = None,
        channel_map: TableLike = None,
        networks: str | os.PathLike[str] = "none",
        neural: bool = False,
        classifier: str | os.PathLike[str] | None = None,
        regressor: str | os.PathLike[str] | None = None,
        pair_regressor: str | os.PathLike[str] | None = None,
        onnx_runtime: bool = False,
        backend: str = "cpu",
        threads: int = 0,
        instruction_set: str = "",
        device: int = 0,
        device_memory: float = 0,
        gain_map: TableLike = None,
        configKeyValues: str = "",
        **settings: float,
    ) -> None:
        settings = {**(set or {}), **settings}
        if isinstance(pedestal, numbers.Real):
            settings["pedestal"], pedestal = float(pedestal), None
        if neural and networks not in ("none", "shipped"):
            raise _native.InputError("choose neural=True or networks, not both")
        geometry, gain, pedestal, channel_map = map(as_source, (geometry, gain, pedestal, channel_map))
        gain_map = as_source(gain_map)
        networks = "shipped" if neural else networks
        files = {"classifier": classifier, "regressor": regressor, "pair_regressor": pair_regressor}
        execution = Execution(backend, threads, instruction_set, device, device_memory)
        self._finder = _native.TpcFinder(
            preset,
            config,
            assignments(settings),
            geometry,
            gain,
            pedestal,
            channel_map,
            networks,
            list(files.values()),
            onnx_runtime,
            execution.checked(),
            gain_map,
            configKeyValues,
        )
        named = _native.tpc_files_named_by_o2(config, configKeyValues)
        if gain is None and gain_map is None:
            gain_map = named.get("gain_map")
        if networks == "none" and not any(files.values()):
            files = {name: named.get(name) for name in files}
        sources = {"geometry": geometry, "gain": gain, "gain_map": gain_map, "pedestal": pedestal, **files}
        self._arguments = {
            **{name: carried(source) for name, source in sources.items()},
            "channel_map": carried(channel_map, "TABLE-*"),
            "networks": carried(networks, "*.onnx*"),
            "onnx_runtime": onnx_runtime,
            **execution._asdict(),
        }

    def __reduce__(self) -> tuple[Callable[..., "ClusterFinder"], tuple[object, ...]]:
        return rebuild, (type(self), {**self._arguments, "set": self.settings})

    @property
    def settings(self) -> Settings:
        """Every setting as it is in use: after the preset, the networks' metadata, `config` and `set`."""
        return Settings._from_rows(self._finder.settings())

    def cluster(
        self,
        digits: TableLike,
        *,
        axes: str | Sequence[str] = "",
        packed: bool = False,
        labels: bool = True,
        dump: bool = False,
        events: Chosen = None,
        sectors: Chosen = None,
    ) -> Clusters:
        """Finds the clusters in each time frame, with the GIL released. Bad input raises `driftline.InputError`.

        Args:
            digits: The columns row, pad, time and charge, and optionally sector and labels; a dense array; or a file.
                The columns file and entry tell frames apart. A masked cell of a dense array has no digit.
            axes: The axes of a dense array, as in "pad,time,row".
            packed: Give O2's integer fields instead of floats.
            labels: Pass on the digits' Monte Carlo labels, if they have any.
            dump: Also give the intermediate results, as `stages`.
            events: Only these frames, by entry: a number, a range, a list, or text such as "0-9,20".
            sectors: Only these, in the same forms.
        """
        return self._cluster(digits, axes, packed, labels, dump, events, sectors)

    def _cluster(
        self, digits: TableLike, axes: str | Sequence[str], packed: bool, labels: bool, dump: bool, *chosen: Chosen
    ) -> Clusters:
        table, stages, summary, lines = self._finder.cluster(
            _digit_source(digits), _axes(axes), packed, labels, dump, *map(as_text, chosen)
        )
        warn([*lines, *summary.warnings()], stacklevel=3)
        return Clusters(table, stages, summary)

    def windows(self, digits: TableLike, *, axes: str | Sequence[str] = "", truth: TableLike = None) -> Windows:
        """What a network is given for each peak, by sector, row, pad and time.

        With `truth`, the true crossings or digits with Monte Carlo labels, also what it should give.
        """
        with tpc_source(digits) as source:
            inputs, peaks, used, lines = self._finder.windows(_digit_source(source), _axes(axes))
        warn(lines, stacklevel=2)
        if truth is not None:
            peaks = with_targets(peaks, self.truth(truth))
        return Windows(inputs, peaks, dict(used))

    def truth(self, truth: TableLike) -> pa.Table:
        """The true crossings as scores read them, from a table of them or else by `truth_from_labels`."""
        with tpc_source(truth) as source:
            return self._finder.truth(as_source(source))

    def truth_from_labels(self, digits: TableLike) -> pa.Table:
        """Estimates the true crossings from the digits' Monte Carlo labels, in the charges that this finder sees."""
        with tpc_source(digits) as source:
            return self._finder.truth_from_labels(_digit_source(source))

    def pad_rows(self) -> pa.Table:
        """The pad plane, as a table for `geometry`."""
        return self._finder.pad_rows()


def cluster(
    digits: TableLike,
    *,
    axes: str | Sequence[str] = "",
    packed: bool = False,
    labels: bool = True,
    dump: bool = False,
    events: Chosen = None,
    sectors: Chosen = None,
    **options: Any,  # noqa: ANN401
) -> Clusters:
    """Makes a `ClusterFinder` from `options`, such as `preset="o2-2024"` or `neural=True`, and runs its `cluster`."""
    return ClusterFinder(**options)._cluster(digits, axes, packed, labels, dump, events, sectors)


def decode(
    pages: str | os.PathLike[str], *, channel_map: TableLike = None, sectors: Chosen = None, **settings: float
) -> pa.Table:
    """The digits in a .zs, .tf or .raw file, or in a folder of .raw files.

    The settings are first_orbit, triggered, skip_bad_pages, orbits_per_frame and cut_time_bin.
    """
    digits, lines = _native.tpc_decode(pages, as_source(channel_map), assignments(settings), as_text(sectors))
    warn(lines, stacklevel=2)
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
    axes: str | Sequence[str] = "",
    truth: TableLike = None,
    **options: Any,  # noqa: ANN401
) -> Windows:
    """Makes a `ClusterFinder` from `options`, and gives its `windows`."""
    return ClusterFinder(**options).windows(digits, axes=axes, truth=truth)


def simulate(
    *,
    geometry: TableLike = "alice",
    sectors: Iterable[int] = (0,),
    threads: int = 0,
    set: Mapping[str, float] | None = None,
    **settings: float,
) -> Simulation:
    """Makes digits and their truth with a toy simulation.

    The settings are those of `SimulationSettings`, such as seed, occupancy and time_bins, in `set` or as keywords.
    """
    chosen = assignments({**(set or {}), **settings})
    return Simulation(*_native.tpc_simulate(as_source(geometry), list(sectors), chosen, threads))


def truth_from_labels(digits: TableLike, **options: Any) -> pa.Table:  # noqa: ANN401
    """Makes a `ClusterFinder` from `options`, and gives its `truth_from_labels`."""
    return ClusterFinder(**options).truth_from_labels(digits)


def score(
    truth: TableLike,
    clusters: TableLike,
    *,
    sectors: Chosen = None,
    geometry: TableLike = None,
    baseline: TableLike = None,
) -> dict[str, float]:
    """Compares clusters with the truth: clusters, efficiency, fake_rate, precise, pad_error and time_error.

    Where the inputs allow, also charge_response, charge_resolution, sigma_pad_response, sigma_time_response,
    dedx_resolution and looper_rejection.

    Args:
        truth: The true crossings, or digits with Monte Carlo labels.
        clusters: Float or packed.
        sectors: Only these.
        geometry: The pad plane of labelled digits. The default is ALICE's.
        baseline: Other clusters of the same digits, against which clusters_saved is counted.
    """
    with tpc_source(truth) as true, tpc_source(clusters) as found, tpc_source(baseline) as other:
        figures, lines = _native.tpc_score(
            as_source(true), as_source(found), as_text(sectors), as_source(geometry), as_source(other)
        )
    warn(lines, stacklevel=2)
    return dict(figures)
