"""Tracking from hits alone, on any silicon detector. The options are those of the command line. Lengths are in mm."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline import _native
from driftline._hits import Event, Hits, native_input, table_source
from driftline._native import SiliconSummary as Summary
from driftline._pickling import Execution, carried, rebuild
from driftline._selection import Chosen
from driftline._tables import Found, TableLike, assignments, field_as, warn
from driftline.settings import SiliconSettings as Settings
from driftline.settings import SiliconSimulationSettings as SimulationSettings

__all__ = [
    "Event",
    "Samples",
    "Settings",
    "SimulationSettings",
    "Summary",
    "TrackFinder",
    "Tracks",
    "read_events",
    "read_geometry",
    "score",
    "simulate",
    "track",
]


class Tracks(Found[Summary]):
    """The fitted tracks of some events."""

    @property
    def submission(self) -> pa.Table:
        """The event_id, hit_id and track_id of every hit, with 0 for no track."""
        return self.stages["submission"]


class Samples(NamedTuple):
    """All that one network was asked in an event."""

    features: NDArray[np.float32]
    """A row of inputs for each sample."""
    starts: NDArray[np.uint32]
    """Of each sample's `hits`, and then their end."""
    hits: NDArray[np.uint32]
    """Rows of the event. For the hit classifier: the hit in question, and then those of the track."""


class TrackFinder:
    """A detector with its settings and networks, ready for any number of events. Threads may share it.

    A pickled finder carries all that it was made of, and so needs no files where it is loaded.

    Args:
        geometry: A detectors.csv in TrackML's or ACTS's columns, such a table, or "builtin" for the toy's.
        field: Uniform along +z in T, or a table with the columns r, z, br and bz in mm and T.
        preset: "default", "fast" or "clean".
        config: A TOML file of settings, which win over the preset.
        set: `Settings` or a dict, which win over `config`. They may also be given as keywords, such as `min_pt=0.5`.
        networks: "shipped", or a folder that `driftline silicon train` wrote.
        backend: "cpu" or "reference". Both give the same bytes.
        threads: 0 takes every core.
        instruction_set: One of `driftline.instruction_sets()`. The default is the best.
    """

    def __init__(
        self,
        geometry: TableLike,
        *,
        field: float | TableLike | None = None,
        preset: str = "default",
        config: str | os.PathLike[str] | None = None,
        set: Mapping[str, float | str] | None = None,
        networks: str | os.PathLike[str] = "shipped",
        backend: str = "cpu",
        threads: int = 0,
        instruction_set: str = "",
        device: int = 0,
        device_memory: float = 0,
        **settings: float | str,
    ) -> None:
        field_map = field_as(field, settings)
        chosen = assignments({**(set or {}), **settings})
        execution = Execution(backend, threads, instruction_set, device, device_memory)
        self._finder = _native.SiliconFinder(
            table_source(geometry), field_map, preset, config, chosen, networks, execution.checked()
        )
        self._arguments = {"networks": carried(networks, "*.onnx"), **execution._asdict()}

    def __reduce__(self) -> tuple[Callable[..., "TrackFinder"], tuple[object, ...]]:
        made_of = {"geometry": self.modules(), "field": self._finder.field_map(), "set": self.settings}
        return rebuild, (type(self), {**self._arguments, **made_of})

    @property
    def settings(self) -> Settings:
        """Every setting, as it is in use."""
        return Settings._from_rows(self._finder.settings())

    def modules(self) -> pa.Table:
        """The geometry, in TrackML's columns."""
        return self._finder.modules()

    def track(self, hits: Hits, *, cells: bool | TableLike = True, entries: Chosen = None) -> Tracks:
        """Finds and fits the tracks, with the GIL released. Bad input raises `driftline.InputError`.

        Args:
            hits: A file, an event's stem, a folder, a table or an `Event`, or a list of these.
            cells: Their table, if it does not lie beside the hits. False goes without cluster sizes.
            entries: Only the events of these numbers: a number, a range, a list, or text such as "0-9,20".
        """
        return self._track(hits, cells, entries)

    def _track(self, hits: Hits, cells: bool | TableLike, entries: Chosen) -> Tracks:
        table, submission, summary = self._finder.track(native_input(hits, entries, cells))
        warn(summary.warnings(), stacklevel=3)
        return Tracks(table, {"submission": submission}, summary)

    def samples(self, event: Hits, *, cells: bool | TableLike = True) -> dict[str, Samples]:
        """Tracks one event, and gives what each network saw, by the name of its file without .onnx."""
        arrays, lines = self._finder.samples(native_input(event, None, cells))
        warn(lines, stacklevel=2)
        return {
            role: Samples(features.reshape(len(starts) - 1, inputs), starts, hits)
            for role, inputs, features, starts, hits in arrays
        }


def track(
    hits: Hits,
    geometry: TableLike,
    *,
    cells: bool | TableLike = True,
    entries: Chosen = None,
    **options: Any,  # noqa: ANN401
) -> Tracks:
    """Makes a `TrackFinder` from `options` and runs it. Bad input raises `driftline.InputError`."""
    return TrackFinder(geometry, **options)._track(hits, cells, entries)


def read_geometry(geometry: TableLike) -> pa.Table:
    """The checked modules of a geometry, in TrackML's columns and module_material."""
    return _native.silicon_modules(table_source(geometry))


def read_events(
    hits: Hits,
    geometry: TableLike = None,
    *,
    truth: bool | TableLike = False,
    particles: TableLike = None,
    cells: bool | TableLike = True,
    entries: Chosen = None,
) -> Iterator[Event]:
    """Reads and checks an event at a time. Without a geometry, hits have only their positions.

    `truth=True` takes the truth and the particles from beside the hits, or from a column particle_id.
    """
    with_truth = truth is not False and truth is not None
    source = native_input(hits, entries, cells, None if isinstance(truth, bool) else truth, particles)
    events = _native.SiliconEvents(source, table_source(geometry), with_truth)
    while True:
        event, lines = events.next()
        warn(lines, stacklevel=2)
        if event is None:
            return
        yield Event._from_tables(*event)


def simulate(
    *, geometry: TableLike = "builtin", threads: int = 0, set: Mapping[str, float] | None = None, **settings: float
) -> list[Event]:
    """Makes events with truth in a toy simulation. Its `SimulationSettings` go into `set`, or are keywords."""
    made = _native.silicon_simulate(table_source(geometry), assignments({**(set or {}), **settings}), threads)
    return [Event._from_tables(*event) for event in made]


def score(
    hits: Hits,
    tracks: TableLike,
    *,
    truth: TableLike = None,
    particles: TableLike = None,
    field: float | TableLike | None = None,
    entries: Chosen = None,
    **cuts: float,
) -> dict[str, float]:
    """TrackML's score, efficiencies, fake and duplicate rates, and pull widths. NaN is what the input cannot tell.

    Args:
        hits: As for `TrackFinder.track`.
        tracks: Any tracker's, with track_id and hit_ids, or a submission.
        truth: Its table, if it neither lies beside the hits nor is among their columns.
        particles: Likewise.
        field: As for `TrackFinder`.
        entries: Only the events of these numbers.
        cuts: min_hits, max_eta, beam_x and beam_y.
    """
    field_map = field_as(field, cuts)
    source = native_input(hits, entries, truth=truth, particles=particles)
    figures, lines = _native.silicon_score(source, table_source(tracks), assignments(cuts), field_map)
    warn(lines, stacklevel=2)
    return figures
