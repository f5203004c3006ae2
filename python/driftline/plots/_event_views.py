"""Modules, hits and tracks in the x-y and r-z planes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from driftline._columns import Arrays
from driftline.plots._picture import Picture, drawing

Points = NDArray[np.floating[Any]]
"""The last axis is x, y and z."""

_MODULE_COLOUR, _HIT_COLOUR = "#b8b8b8", "#333333"


@dataclass(frozen=True)
class Layout:
    """Each module as two lines through its centre, given by their ends."""

    across: Points
    along: Points
    barrel: NDArray[np.bool_]
    unit: str


@dataclass(frozen=True)
class Group:
    """Tracks of one colour."""

    name: str
    colour: str
    paths: list[Points]


def points_of(columns: Arrays, prefix: str = "") -> Points:
    return np.column_stack([columns[prefix + axis] for axis in "xyz"])


def _in_xy(points: Points) -> Points:
    return points[..., :2]


def _in_rz(points: Points) -> Points:
    return np.stack([points[..., 2], np.hypot(points[..., 0], points[..., 1])], axis=-1)


def _draw_view(
    axes: Axes, project: Callable[[Points], Points], modules: Points, hits: Points, groups: list[Group]
) -> None:
    """Dots and lines thin out as an event gets busier."""
    distinct = np.unique(project(modules).round(1), axis=0)
    axes.add_collection(LineCollection(list(distinct), colors=_MODULE_COLOUR, linewidths=1, zorder=1))
    dot = float(np.clip(70 / np.sqrt(len(hits) + 1), 0.5, 3))
    opacity = float(np.clip(8000 / (len(hits) + 1), 0.15, 1))
    axes.plot(
        *project(hits).T, "o", color=_HIT_COLOUR, markersize=dot, markeredgewidth=0, alpha=opacity, rasterized=True
    )
    width = float(np.clip(12 / np.sqrt(sum(len(group.paths) for group in groups) + 1), 0.3, 1.3))
    # The rarer groups lie on top.
    for group in sorted(groups, key=lambda group: -len(group.paths)):
        lines = [project(path) for path in group.paths]
        axes.add_collection(LineCollection(lines, colors=group.colour, linewidths=width, zorder=3, label=group.name))


def draw_event(layout: Layout, hits: Points, groups: list[Group], heading: str, note: str, selection: str) -> Picture:
    """The x-y view leaves out the disks and the hits beyond the barrel."""
    across, along, barrel, unit = layout.across, layout.along, layout.barrel, layout.unit
    in_barrel = np.abs(hits[:, 2]) <= np.abs(along[barrel, :, 2]).max() if barrel.any() else np.full(len(hits), True)
    half_length, radius = 1.05 * np.abs(_in_rz(np.concatenate([across, along]))).max(axis=(0, 1))
    with drawing(13, 5.7, heading, note) as picture:
        front, side = picture.subplots(1, 2, width_ratios=(1, 1.8))
        front.set_box_aspect(1)
        side.set_box_aspect(1 / 1.8)
        _draw_view(front, _in_xy, across[barrel], hits[in_barrel], groups)
        _draw_view(side, _in_rz, along, hits, groups)
        front.set(xlabel=f"$x$ [{unit}]", ylabel=f"$y$ [{unit}]", xlim=(-radius, radius), ylim=(-radius, radius))
        side.set(xlabel=f"$z$ [{unit}]", ylabel=f"$r$ [{unit}]", xlim=(-half_length, half_length), ylim=(0, radius))
        side.set_title(selection, loc="right")
        marks = [Line2D([], [], color=own.colour, lw=2.5, label=f"{own.name}: {len(own.paths):,}") for own in groups]
        marks.append(Line2D([], [], color=_HIT_COLOUR, marker=".", linestyle="", label=f"Hits: {len(hits):,}"))
        marks.append(Line2D([], [], color=_MODULE_COLOUR, lw=2.5, label="Modules"))
        picture.legend(handles=marks, loc="outside lower center", ncols=len(marks), fontsize=12)
    return picture
