"""Panels of curves, each with the results overlaid and their ratio to the first below."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator

from driftline._native import InputError
from driftline.plots._curve import Curve
from driftline.plots._picture import COLOURS, GREY, Picture, drawing, literal

_MOST_COLUMNS = 3


@dataclass(frozen=True)
class Panel:
    x_label: str
    y_label: str
    selection: str
    log_x: bool = False
    log_y: bool = False
    up_to_one: bool = False
    threshold: float | None = None
    """Where a cut of the score lies that this panel leaves out."""
    categories: Sequence[str] = ()


def chosen_panels(known: Collection[str], wanted: Sequence[str] | None) -> list[str]:
    for name in wanted or ():
        if name not in known:
            raise InputError(f"there is no panel '{name}'; there are {', '.join(known)}")
    return list(dict.fromkeys(wanted or known))


def draw_sheet(
    panels: Mapping[str, Panel], results: Mapping[str, Mapping[str, Curve]], title: str, note: str
) -> Picture:
    if not results:
        raise InputError("there is no result to draw")
    columns = 2 if len(panels) == 4 else min(len(panels), _MOST_COLUMNS)
    rows = math.ceil(len(panels) / columns)
    height = 4.2 if len(results) > 1 else 3.4
    with drawing(max(4.8 * columns, 6.5), height * rows + 1, title, note) as picture:
        grid = picture.add_gridspec(rows, columns)
        for index, (name, panel) in enumerate(panels.items()):
            _draw_panel(picture, grid[index], name, panel, [curves[name] for curves in results.values()])
        if any(results):
            marks = [Line2D([], [], **look) for look in _looks(len(results))]
            labels = [literal(label) for label in results]
            picture.legend(marks, labels, loc="outside lower center", ncols=min(len(results), columns + 1), fontsize=13)
    return picture


def _looks(count: int) -> list[dict[str, Any]]:
    """Only the first marker is filled, so that equal results do not hide each other."""
    pairs = itertools.islice(zip(itertools.cycle(COLOURS), itertools.cycle("osD^v")), count)
    return [
        {"color": colour, "marker": marker, "markersize": 5, "linestyle": "", "fillstyle": "none" if index else "full"}
        for index, (colour, marker) in enumerate(pairs)
    ]


def _draw_points(axes: Axes, panel: Panel, curve: Curve, look: dict[str, Any]) -> None:
    left, right = curve.edges[:-1], curve.edges[1:]
    x = np.sqrt(left * right) if panel.log_x else (left + right) / 2
    spread = [curve.value - curve.low, curve.high - curve.value]
    axes.errorbar(x, curve.value, spread, [x - left, right - x], elinewidth=1, **look)


def _draw_panel(picture: Picture, place: SubplotSpec, name: str, panel: Panel, curves: Sequence[Curve]) -> None:
    if len(curves) == 1:
        main = lowest = picture.add_subplot(place, label=name)
    else:
        parts = place.subgridspec(2, 1, height_ratios=(3, 1), hspace=0)
        main = picture.add_subplot(parts[0], label=name)
        lowest = picture.add_subplot(parts[1], sharex=main, label=f"{name}_ratio")
        main.tick_params(which="both", labelbottom=False)
        _draw_ratios(lowest, panel, curves)
    for curve, look in zip(curves, _looks(len(curves)), strict=True):
        _draw_points(main, panel, curve, look)
    if panel.threshold is not None:
        main.axvline(panel.threshold, color=GREY, linewidth=0.8, linestyle=":")
    main.set_title(panel.selection, color=GREY)
    main.set_ylabel(panel.y_label)
    main.grid(axis="y", color="#e6e6e6")
    _set_x_axis(lowest, panel, curves)
    _set_y_axis(main, panel, curves)


def _draw_ratios(axes: Axes, panel: Panel, curves: Sequence[Curve]) -> None:
    """The results share their events, so their uncertainties are shown side by side instead of being combined."""
    divisor = np.where(curves[0].value > 0, curves[0].value, np.nan)
    first, *others = (Curve(c.edges, c.value / divisor, c.low / divisor, c.high / divisor, c.count) for c in curves)
    axes.bar(first.edges[:-1], first.high - first.low, np.diff(first.edges), first.low, align="edge", color="#d6e6f2")
    axes.axhline(1, color=COLOURS[0], linewidth=0.8)
    for ratio, look in zip(others, _looks(len(curves))[1:], strict=True):
        _draw_points(axes, panel, ratio, look)
    values = np.concatenate([[0.97, 1.03], *(ratio.value for ratio in others)])
    least, most = np.nanmin(values), np.nanmax(values)
    axes.set_ylim(least - 0.25 * (most - least), most + 0.25 * (most - least))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=(1, 2, 5, 10)))
    axes.set_ylabel("Ratio", loc="center")


def _set_x_axis(axes: Axes, panel: Panel, curves: Sequence[Curve]) -> None:
    edges = curves[0].edges
    axes.set_xlabel(panel.x_label)
    if panel.categories:
        axes.set_xticks((edges[:-1] + edges[1:]) / 2, panel.categories)
        axes.xaxis.set_minor_locator(NullLocator())
    if panel.log_x:
        filled = np.flatnonzero(sum(curve.count for curve in curves))
        edges = edges[: filled[-1] + 2] if len(filled) else edges
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if edges[-1] > 100 else (1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlim(edges[0], edges[-1])


def _set_y_axis(axes: Axes, panel: Panel, curves: Sequence[Curve]) -> None:
    """The points set the range, not the long bars of nearly empty bins."""
    highest = np.nanmax(np.concatenate([[0], *(curve.value for curve in curves)]))
    if not any(curve.count.any() for curve in curves):
        axes.text(0.5, 0.5, "No entries", transform=axes.transAxes, ha="center", color=GREY)
        axes.set_ylim(0, 1)
    elif panel.log_y:
        axes.set_yscale("log")
    else:
        top = 1.05 if panel.up_to_one else min(max(1.4 * highest, 0.01), max(1.05, 1.1 * highest))
        axes.set_ylim(-0.03 * top, top)  # A marker at 0 stays whole.
