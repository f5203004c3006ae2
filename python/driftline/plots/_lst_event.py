"""One event in the x-y and r-z planes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from driftline import _native, lst
from driftline._columns import FRAME_COLUMNS, Arrays, arrays_of, refusal, require_one_frame
from driftline._lst_inputs import TYPES, load_candidates, load_event
from driftline._tables import TableLike, as_source, warn
from driftline.plots._picture import BLUE, GREEN, ORANGE, PURPLE, RED, Picture, drawing, origin_note

Points = NDArray[np.floating[Any]]
"""The last axis is x, y and z."""

_COLOURS = dict(zip(TYPES, (BLUE, GREEN, RED, PURPLE, ORANGE), strict=True))
_MODULE_COLOUR, _HIT_COLOUR = "#b8b8b8", "#333333"


def _points(columns: Arrays, prefix: str = "") -> Points:
    return np.column_stack([columns[prefix + axis] for axis in "xyz"])


def _in_xy(points: Points) -> Points:
    return points[..., :2]


def _in_rz(points: Points) -> Points:
    return np.stack([points[..., 2], np.hypot(points[..., 0], points[..., 1])], axis=-1)


def _module_edges(modules: Arrays, direction: str, size: str) -> Points:
    """Both ends of a line through each module."""
    half = _points(modules, direction) * modules[size][:, None] / 2
    return np.stack([_points(modules) - half, _points(modules) + half], axis=1)


def _paths(candidates: TableLike, event: int, above_pt: float, hits: Points, seeds: Arrays) -> dict[str, list[Points]]:
    """By type, the line from each candidate's seed through its hits."""
    table = load_candidates(candidates, FRAME_COLUMNS)
    if "file" in table.column_names and len(table["file"].unique()) > 1:
        raise refusal(candidates, "these are the candidates of several files, and the events are those of one")
    require_one_frame(table, candidates)
    starts = np.stack([_points(seeds), _points(seeds, "last_")], axis=1)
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


def _draw_view(axes: Axes, modules: Points, hits: Points, paths: dict[str, list[Points]]) -> None:
    """Dots and lines thin out as an event gets busier."""
    distinct = np.unique(modules.round(1), axis=0)
    axes.add_collection(LineCollection(list(distinct), colors=_MODULE_COLOUR, linewidths=1, zorder=1))
    dot = float(np.clip(70 / np.sqrt(len(hits) + 1), 0.5, 3))
    opacity = float(np.clip(8000 / (len(hits) + 1), 0.15, 1))
    axes.plot(*hits.T, "o", color=_HIT_COLOUR, markersize=dot, markeredgewidth=0, alpha=opacity, rasterized=True)
    width = float(np.clip(12 / np.sqrt(sum(map(len, paths.values())) + 1), 0.3, 1.3))
    # The rarer types lie on top.
    for name, lines in sorted(paths.items(), key=lambda entry: -len(entry[1])):
        axes.add_collection(LineCollection(lines, colors=_COLOURS[name], linewidths=width, zorder=3, label=name))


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
    hits, seeds = _points(arrays_of(chosen["hits"])), arrays_of(chosen["seeds"])
    modules = arrays_of(_native.lst_modules(as_source(geometry)))
    if candidates is None:
        candidates = lst.track(events, entries=event, geometry=geometry, **options)
    elif idle := sorted(options.keys() - {"threads"}):
        warn([f"{name} is idle, since the candidates are given" for name in idle], stacklevel=2)
    paths = _paths(candidates, event, above_pt, hits, seeds)

    across, along = _module_edges(modules, "across_", "width"), _module_edges(modules, "along_", "length")
    barrel = np.abs(modules["along_z"]) > 0.1
    in_barrel = np.abs(hits[:, 2]) <= np.abs(along[barrel, :, 2]).max() if barrel.any() else np.full(len(hits), True)
    half_length, radius = 1.05 * np.abs(_in_rz(np.concatenate([across, along]))).max(axis=(0, 1))

    heading = f"Event {event}" if title is None else title
    with drawing(13, 5.7, heading, origin_note(events) if note is None else note) as picture:
        front, side = picture.subplots(1, 2, width_ratios=(1, 1.8))
        front.set_box_aspect(1)
        side.set_box_aspect(1 / 1.8)
        for axes, project, edges, dots in (
            (front, _in_xy, across[barrel], hits[in_barrel]),
            (side, _in_rz, along, hits),
        ):
            lines = {name: [project(path) for path in own] for name, own in paths.items()}
            _draw_view(axes, project(edges), project(dots), lines)
        front.set(xlabel="$x$ [cm]", ylabel="$y$ [cm]", xlim=(-radius, radius), ylim=(-radius, radius))
        side.set(xlabel="$z$ [cm]", ylabel="$r$ [cm]", xlim=(-half_length, half_length), ylim=(0, radius))
        marks = [Line2D([], [], color=_COLOURS[name], lw=2.5, label=f"{name}: {len(paths[name]):,}") for name in TYPES]
        marks.append(Line2D([], [], color=_HIT_COLOUR, marker=".", linestyle="", label=f"Hits: {len(hits):,}"))
        marks.append(Line2D([], [], color=_MODULE_COLOUR, lw=2.5, label="Modules"))
        if above_pt > 0:
            side.set_title(rf"Candidates with $p_\mathrm{{T}} \geq$ {above_pt:g} GeV", loc="right")
        picture.legend(handles=marks, loc="outside lower center", ncols=len(marks), fontsize=12)
    return picture
