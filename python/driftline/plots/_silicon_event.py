"""One event of tracking from hits alone."""

from itertools import pairwise
from typing import Any

import numpy as np

from driftline import silicon
from driftline._columns import Arrays, arrays_of, refusal
from driftline._hits import Hits
from driftline._silicon_inputs import load_tracks
from driftline._tables import TableLike, warn
from driftline.plots._event_views import Group, Layout, Points, draw_event, points_of
from driftline.plots._picture import BLUE, GREEN, RED, Picture

_PT_EDGES = (0, 1, 3, np.inf)
_GROUPS = {"Below 1 GeV": BLUE, "1 to 3 GeV": GREEN, "Above 3 GeV": RED}


def _layout(modules: Arrays) -> Layout:
    centres = points_of(modules, "c")
    u, v = (np.column_stack([modules[f"rot_{axis}{local}"] for axis in "xyz"]) for local in "uv")
    half_u = u * (modules["module_minhu"] + modules["module_maxhu"])[:, None] / 2
    half_v = v * modules["module_hv"][:, None]
    # Either axis may be the one that runs around the beam line.
    around = np.column_stack([-centres[:, 1], centres[:, 0], np.zeros(len(centres))])
    swapped = (np.abs(np.sum(v * around, axis=1)) > np.abs(np.sum(u * around, axis=1)))[:, None]
    halves = np.where(swapped, half_v, half_u), np.where(swapped, half_u, half_v)
    across, along = (np.stack([centres - half, centres + half], axis=1) for half in halves)
    return Layout(across, along, np.hypot(u[:, 2], v[:, 2]) > 0.1, "mm")


def _groups(tracks: TableLike, event: silicon.Event, above_pt: float, hits: Points) -> list[Group]:
    table = load_tracks(tracks, {})
    pt, in_event = np.asarray(table["pt"]), np.asarray(table["event"]) == event.number
    if len(table) > 0 and not in_event.any():
        warn([str(refusal(tracks, f"none of the tracks is in event {event.number}"))], stacklevel=3)
    rows = {hit: row for row, hit in enumerate(event["hit_id"].tolist())}

    def path(index: int) -> Points:
        try:
            return hits[[rows[hit] for hit in table["hit_ids"][index].as_py()]]
        except KeyError as error:
            raise refusal(tracks, f"track {index} names the hit {error}, which event {event.number} lacks") from None

    chosen = in_event & (pt >= above_pt)
    return [
        Group(name, colour, [path(index) for index in np.flatnonzero(chosen & (pt >= low) & (pt < high)).tolist()])
        for (name, colour), (low, high) in zip(_GROUPS.items(), pairwise(_PT_EDGES), strict=True)
        if high > above_pt
    ]


def silicon_event(
    hits: Hits,
    tracks: TableLike = None,
    *,
    geometry: TableLike,
    event: int | None = None,
    above_pt: float = 0,
    cells: bool | TableLike = True,
    title: str | None = None,
    note: str | None = None,
    **options: Any,  # noqa: ANN401
) -> Picture:
    """Draws an event's modules, hits and tracks. The x-y view leaves out the disks and the hits beyond the barrel.

    Args:
        hits: As for `driftline.silicon.track`.
        tracks: What it gave for those hits. Without them the event is tracked.
        geometry: As for `driftline.silicon.TrackFinder`.
        event: Its number, as in the tracks. The default is the first event.
        above_pt: Leave out tracks below this, in GeV.
        cells: As for `driftline.silicon.track`.
        title: The heading.
        note: Stands beside it. The default is "Toy simulation" for the geometry "builtin".
        options: The other options of `driftline.silicon.TrackFinder`, for that tracking.
    """
    chosen = next(silicon.read_events(hits, geometry, cells=cells if tracks is None else False, entries=event), None)
    if chosen is None:
        raise refusal(hits, "there is no event" if event is None else f"there is no event {event}")
    if tracks is None:
        tracks = silicon.track(chosen, geometry, **options)
    elif idle := sorted(options.keys() - {"threads"}):
        warn([f"{name} is idle, since the tracks are given" for name in idle], stacklevel=2)
    points = np.column_stack([chosen[axis] for axis in "xyz"])
    groups = _groups(tracks, chosen, above_pt, points)

    heading = f"Event {chosen.number}" if title is None else title
    if note is None:
        note = "Toy simulation" if isinstance(geometry, str) and geometry == "builtin" else ""
    selection = rf"Tracks with $p_\mathrm{{T}} \geq$ {above_pt:g} GeV" if above_pt > 0 else ""
    return draw_event(_layout(arrays_of(silicon.read_geometry(geometry))), points, groups, heading, note, selection)
