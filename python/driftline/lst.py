"""Line segment tracking, as in CMS. The options are those of the command line."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from driftline import _native
from driftline._lst_inputs import candidate_source
from driftline._native import LstSummary as Summary
from driftline._ntuple import INPUT_BRANCHES, TRUTH_BRANCHES, event_source
from driftline._pickling import Execution, carried, rebuild
from driftline._selection import Chosen, as_text, taking_events_for_entries
from driftline._tables import Found, TableLike, as_source, assignments, field_as, warn
from driftline.settings import LstSettings as Settings
from driftline.settings import LstSimulationSettings as SimulationSettings

__all__ = [
    "Candidates",
    "Settings",
    "SimulationSettings",
    "Summary",
    "TrackFinder",
    "match",
    "score",
    "simulate",
    "track",
    "write_ntuple",
]

_FEWEST_FOR_MATERIAL = 100


class Candidates(Found[Summary]):
    """The track candidates of some events. Its stages are the objects from mini_doublets to tracks."""


class TrackFinder:
    """A tracker with its settings and networks, ready for any number of events. Threads may share it.

    A pickled finder carries all that it was made of, and so needs no files where it is loaded.

    Args:
        geometry: "builtin", a folder of tkLayout's or LST's files, or a module table.
        preset: "default", or "prompt", which is quicker and gives up displaced tracks.
        config: A TOML file of settings, which win over the preset.
        set: `Settings` or a dict, which win over `config`. They may also be given as keywords, such as
            `min_pt=0.6`, `cleaning="cms-2025"` or `triplet_seeds=True`.
        networks: "shipped", "none", or a folder with some or all of those that `driftline lst train` writes.
        field: Uniform along +z in T, or a table with the columns r, z, br and bz in cm and T.
        material: "shipped", "uniform", or a table from `estimate_material`. The default is that of `networks`.
        backend: "cpu", "reference", "cuda", "hip" or "cuda-on-host". All give the same bytes.
        threads: 0 takes every core.
        instruction_set: One of `driftline.instruction_sets()`. The default is the best.
        device: Which of `driftline.gpu_names()`.
        device_memory: The most bytes to hold there. 0 takes three quarters of what is free.
    """

    def __init__(
        self,
        geometry: TableLike = "builtin",
        *,
        config: str | os.PathLike[str] | None = None,
        set: Mapping[str, float | str] | None = None,
        networks: str | os.PathLike[str] = "shipped",
        backend: str = "cpu",
        threads: int = 0,
        instruction_set: str = "",
        device: int = 0,
        device_memory: float = 0,
        field: float | TableLike | None = None,
        material: TableLike | None = None,
        preset: str = "default",
        **settings: float | str,
    ) -> None:
        field_map = field_as(field, settings)
        chosen = assignments({**(set or {}), **settings})
        execution = Execution(backend, threads, instruction_set, device, device_memory)
        self._finder = _native.LstFinder(
            config,
            chosen,
            as_source(geometry),
            networks,
            execution.checked(),
            field_map,
            None if material is None else as_source(material),
            preset,
        )
        self._arguments = {"networks": carried(networks, "*.onnx*"), **execution._asdict()}

    def __reduce__(self) -> tuple[Callable[..., "TrackFinder"], tuple[object, ...]]:
        return rebuild, (
            type(self),
            {**self._arguments, **self._finder.conditions(), "geometry": self.modules(), "set": self.settings},
        )

    @property
    def settings(self) -> Settings:
        """Every setting, as it is in use."""
        return Settings._from_rows(self._finder.settings())

    @taking_events_for_entries
    def track(
        self,
        events: TableLike,
        *,
        dump: bool = False,
        entries: Chosen = None,
        truth: bool = False,
        features: bool = False,
        ntuple: bool = False,
    ) -> Candidates:
        """Finds the candidates, with the GIL released. Bad input raises `driftline.InputError`.

        Args:
            events: A trackingNtuple: a file, a table with a row per event, or uproot's tree or what it has read.
            dump: Also give the intermediate results, as `stages`.
            entries: Only these events: a number, a range, a list, or text such as "0-9,20". They keep their numbers.
                As on the command line it may be called `events`, here and below, if the input is given by place.
            truth: Add `particle`, `fake` and `duplicate` to the candidates, and the truth to each of the `stages`.
            features: Add the features of a graph, and the embeddings, to `stages`.
            ntuple: Give LST's own ntuple, with a row per event, in place of the table of candidates.
        """
        return self._track(events, entries, dump, truth, features, ntuple)

    def _track(
        self, events: TableLike, entries: Chosen, dump: bool, truth: bool, features: bool, ntuple: bool
    ) -> Candidates:
        if features and not dump:
            warn(["features is idle without dump"], stacklevel=4)
        with event_source(events, TRUTH_BRANCHES if truth or ntuple else INPUT_BRANCHES) as source:
            found = Candidates(*self._finder.track(source, as_text(entries), dump, truth, features, ntuple))
        warn(found.summary.warnings(), stacklevel=4)
        return found

    @taking_events_for_entries
    def explain(self, events: TableLike, *, entries: Chosen = None) -> dict[str, float]:
        """Tracks events with truth, and gives the shares of particles lost, and of fakes born, at each stage."""
        with event_source(events, TRUTH_BRANCHES) as source:
            figures, lines = self._finder.explain(source, as_text(entries))
        warn(lines, stacklevel=3)
        return figures

    @taking_events_for_entries
    def training_tables(
        self, events: TableLike, most_per_event: int = 20_000, *, entries: Chosen = None
    ) -> dict[str, pa.Table]:
        """For each kind of chain or track, its truth and what the networks see of it: input_NAME and embedded_NAME."""
        with event_source(events, TRUTH_BRANCHES) as source:
            tables, lines = self._finder.training_tables(source, as_text(entries), most_per_event)
        warn(lines, stacklevel=3)
        return tables

    def estimate_material(self, inputs: Sequence[TableLike], *, entries: Chosen = None) -> pa.Table:
        """The material by layer and eta that explains how the soft muons and pions of events with truth scatter."""
        estimator = self._finder.material_estimator()
        for events in inputs:
            with event_source(events, TRUTH_BRANCHES) as source:
                warn(self._finder.sample_material(source, as_text(entries), estimator), stacklevel=2)
        if estimator.tracks() < _FEWEST_FOR_MATERIAL:
            cause = f"only {estimator.tracks()} tracks show the material, so it stays nearly as assumed"
            warn([f"{cause}; give more events with soft muons or pions"], stacklevel=2)
        return estimator.estimate()

    def material(self) -> pa.Table | None:
        """The table that it was given, which is empty for "uniform". None for "shipped"."""
        return self._finder.conditions().get("material")

    def modules(self) -> pa.Table:
        """The neutral module table."""
        return self._finder.modules()

    def connections(self) -> pa.Table:
        """The ids of the inner and outer module of each connected pair."""
        return self._finder.connections()


@taking_events_for_entries
def track(
    events: TableLike,
    *,
    dump: bool = False,
    entries: Chosen = None,
    truth: bool = False,
    features: bool = False,
    ntuple: bool = False,
    **options: Any,  # noqa: ANN401
) -> Candidates:
    """Makes a `TrackFinder` from `options` and runs it. Bad input raises `driftline.InputError`."""
    return TrackFinder(**options)._track(events, entries, dump, truth, features, ntuple)


def simulate(
    workload: str = "muons",
    *,
    geometry: TableLike = "builtin",
    threads: int = 0,
    set: Mapping[str, float] | None = None,
    field: float | TableLike | None = None,
    **settings: float,
) -> pa.Table:
    """Makes events with truth in a toy simulation: "muons", "displaced", "jets" or "pileup".

    The settings are those of `SimulationSettings`, such as seed, events and pileup, in `set` or as keywords.
    `field` is as for `TrackFinder`.
    """
    field_map = field_as(field, settings)
    return _native.lst_simulate(
        workload, as_source(geometry), assignments({**(set or {}), **settings}), threads, field_map
    )


@taking_events_for_entries
def score(events: TableLike, candidates: TableLike, *, entries: Chosen = None) -> dict[str, float]:
    """Efficiencies, fake rates and duplicate rates by LST's definitions, in all events or those of `entries`.

    `candidates` may be LST's own ntuple.
    """
    with event_source(events, TRUTH_BRANCHES) as source:
        figures, lines = _native.lst_score(source, as_text(entries), candidate_source(candidates))
    warn(lines, stacklevel=3)
    return figures


@taking_events_for_entries
def match(events: TableLike, candidates: TableLike, *, entries: Chosen = None, ntuple: bool = False) -> pa.Table:
    """Stored candidates with all their columns, and with `particle`, `fake` and `duplicate`.

    Args:
        events: The trackingNtuple that they were found in, with its truth.
        candidates: A table of them, or LST's own ntuple.
        entries: Only the candidates of these events.
        ntuple: Give LST's own ntuple, with a row per event, in place of the table.
    """
    with event_source(events, TRUTH_BRANCHES) as source:
        table, lines = _native.lst_match(source, as_text(entries), candidate_source(candidates), ntuple)
    warn(lines, stacklevel=3)
    return table


def write_ntuple(ntuple: TableLike, path: str | os.PathLike[str]) -> None:
    """Writes what `track` or `match` gave with `ntuple=True`: as .root for LST's programs, or as .parquet."""
    table = pa.table(ntuple)
    if "tc_pt" not in table.column_names:
        raise _native.InputError("this is not LST's ntuple; make it with ntuple=True")
    if not os.fspath(path).lower().endswith((".root", ".parquet")):
        raise _native.InputError(f"{os.fspath(path)}: LST's ntuple needs the extension .root or .parquet")
    _native.lst_write_ntuple(table, path)
