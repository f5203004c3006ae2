"""One event of line segment tracking."""

from typing import Any

import numpy as np

from driftline import _native, lst
from driftline._columns import FRAME_COLUMNS, Arrays, arrays_of, refusal, require_one_frame
from driftline._lst_inputs import TYPES, load_candidates, load_event
from driftline._tables import TableLike, as_source, warn
from driftline.plots._event_views import Group, Layout, Points, draw_event, points_of
from driftline.plots._picture import BLUE, GREEN, ORANGE, PURPLE, RED, Picture, origin_note

_COLOURS = dict(zip(TYPES, (BLUE, GREEN, RED, PURPLE, ORANGE), strict=True))


def _module_edges(modules: Arrays, direction: str, size: str) -> Points:
    """Both ends of a line through each module."""
    half = points_of(modules, direction) * modules[size][:, None] / 2
    return np.stack([points_of(modules) - half, points_of(modules) + half], axis=1)


def _paths(candidates: TableLike, event: int, above_pt: float, hits: Points, seeds: Arrays) -> dict[str, list[Points]]:
    """By type, the line from each candidate's seed through its hits."""
    table = load_candidates(candidates, FRAME_COLUMNS)
    if "file" in table.column_names and len(table["file"].unique()) > 1:
        raise refusal(candidates, "these are the candidates of several files, and the events are those of one")
    require_one_frame(table, candidates)
    starts = np.stack([points_of(seeds), points_of(seeds, "last_")], axis=1)
    paths: dict[str, list[Points]] = {name: [] for name in TYPES}
    chosen = np.flatnonzero((np.asarray(table["event"]) == event) & (np.asarray(table["pt"]) >= above_pt))
    for index, candidate in zip(chosen, table.take(chosen).to_pylist(), strict=True):
        kind, seed, own = candidate["type"], candidate["seed"], candidate["hits"]
        if kind not in paths:
            raise refusal(candidates, f"candidate {index} has the type '{kind}', which is none of {', '.join(TYPES)}")
        if not -1 <= seed < len(starts) or not all(0 <= hit < len(hits) for hit in own):
            raise refusal(candidates, f"candidate {index} names a hit or seed that event {event} does not have")
        paths[kind].append(np.concatenate([starts[seed], hits[own]]) if seed >= 0 else hits[own])
    return paths


def lst_event(
    events: TableLike,
    candidates: TableLike = None,
    *,
    event: int = 0,
    above_pt: float = 0,
    geometry: TableLike = "builtin",
    title: str | None = None,
    note: str | None = None,
    **options: Any,  # noqa: ANN401
) -> Picture:
    """Draws an event's modules, hits and candidates. The x-y view leaves out the disks and the hits beyond the barrel.

    Args:
        events: A trackingNtuple.
        candidates: Ours or LST's, for those events. Without them the event is tracked.
        event: The entry, from 0.
        above_pt: Leave out candidates below this, in GeV.
        geometry: As for `driftline.lst.TrackFinder`.
        title: The heading.
        note: Stands beside it. The default is "Toy simulation" if the events record that they are one.
        options: The other options of `driftline.lst.TrackFinder`, for that tracking.
    """
    chosen = load_event(events, event)
    hits, seeds = points_of(arrays_of(chosen["hits"])), arrays_of(chosen["seeds"])
    modules = arrays_of(_native.lst_modules(as_source(geometry)))
    if candidates is None:
        candidates = lst.track(events, entries=event, geometry=geometry, **options)
    elif idle := sorted(options.keys() - {"threads"}):
        warn([f"{name} is idle, since the candidates are given" for name in idle], stacklevel=2)
    paths = _paths(candidates, event, above_pt, hits, seeds)

    across, along = _module_edges(modules, "across_", "width"), _module_edges(modules, "along_", "length")
    layout = Layout(across, along, np.abs(modules["along_z"]) > 0.1, "cm")
    groups = [Group(name, _COLOURS[name], paths[name]) for name in TYPES]
    heading = f"Event {event}" if title is None else title
    selection = rf"Candidates with $p_\mathrm{{T}} \geq$ {above_pt:g} GeV" if above_pt > 0 else ""
    return draw_event(layout, hits, groups, heading, origin_note(events) if note is None else note, selection)
