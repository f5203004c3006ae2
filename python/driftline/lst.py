"""Line segment tracking, as in CMS. The options are those of the command line."""

import os
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from driftline import _native
from driftline._native import LstSummary as Summary
from driftline._tables import Found, TableLike, as_source, assignments

__all__ = ["Candidates", "Summary", "TrackFinder", "score", "simulate", "track"]


class Candidates(Found[Summary]):
    """The track candidates of some events. Its stages are the objects from mini_doublets to tracks."""


class TrackFinder:
    """A tracker with its settings and networks, ready for any number of events. Threads may share it.

    Args:
        geometry: "builtin", a folder of tkLayout's or LST's files, or a module table.
        config: A TOML file of settings.
        set: Settings, which win over `config`. They may also be given as keywords, such as `min_pt=0.6`,
            `cleaning="cms-2025"` or `triplet_seeds=True`.
        networks: "shipped", "none", or a folder that `driftline lst train` wrote.
        backend: "cpu" or "reference".
        threads: 0 takes every core.
        instruction_set: One of `driftline.instruction_sets()`. The default is the best.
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
        **settings: float | str,
    ) -> None:
        chosen = assignments({**(set or {}), **settings})
        self._finder = _native.LstFinder(
            config, chosen, as_source(geometry), networks, backend, threads, instruction_set
        )

    def track(self, events: TableLike, *, dump: bool = False) -> Candidates:
        """Finds the candidates in a trackingNtuple's columns, one row per event, with the GIL released."""
        return Candidates(*self._finder.track(_events(events, _INPUT_BRANCHES), dump))

    def explain(self, events: TableLike) -> dict[str, float]:
        """Tracks events with truth, and gives the shares of particles lost, and of fakes born, at each stage."""
        return self._finder.explain(_events(events, _TRUTH_BRANCHES))

    def training_tables(self, events: TableLike, most_per_event: int = 20_000) -> dict[str, pa.Table]:
        """For each kind of chain, what the networks see of it, and its truth."""
        return self._finder.training_tables(_events(events, _TRUTH_BRANCHES), most_per_event)

    def modules(self) -> pa.Table:
        """The neutral module table."""
        return self._finder.modules()

    def connections(self) -> pa.Table:
        """The ids of the inner and outer module of each connected pair."""
        return self._finder.connections()


def track(events: TableLike, *, dump: bool = False, **options: Any) -> Candidates:  # noqa: ANN401
    """Makes a `TrackFinder` from `options` and runs it. Bad input raises `driftline.InputError`."""
    return TrackFinder(**options).track(events, dump=dump)


def simulate(workload: str = "muons", *, geometry: TableLike = "builtin", **settings: float) -> pa.Table:
    """Makes events with truth in a toy simulation: "muons", "displaced", "jets" or "pileup".

    The settings are seed, events, pileup, field, material, inefficiency, background, misalignment and
    dead_modules.
    """
    return _native.lst_simulate(workload, as_source(geometry), assignments(settings))


def score(events: TableLike, candidates: TableLike) -> dict[str, float]:
    """Efficiencies, fake rates and duplicate rates by LST's definitions."""
    return _native.lst_score(_events(events, _TRUTH_BRANCHES), as_source(candidates))


_INPUT_BRANCHES = "/^(run|lumi|event|ph2_(detId|x|y|z)|see_.*)$/"
_TRUTH_BRANCHES = "/^(run|lumi|event|(ph2|see|sim|simvtx)_.*|pix_simHitIdx|simhit_simTrkIdx)$/"


def _events(events: TableLike, branches: str) -> str | pa.Table | None:
    """The extension leaves ROOT out, so uproot reads such files, whole."""
    source = as_source(events)
    if not (isinstance(source, str) and source.lower().endswith(".root")):
        return source
    import uproot

    with uproot.open({source: None}) as file:
        return as_source(file["trackingNtuple/tree"].arrays(filter_name=branches))
