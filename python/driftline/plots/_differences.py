"""A comparison as a picture: how many differ, where, and by how much."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from driftline.compare import Comparison
from driftline.plots._picture import BLUE, GREEN, GREY, RED, Picture, drawing, literal

_STATUSES = {"changed": ("Changed", GREEN, "."), "only_a": ("Only in A", BLUE, "+"), "only_b": ("Only in B", RED, "x")}
_MAPS = {
    "clusters": {"time": "Time bin", "row": "Row"},
    "candidates": {"eta": r"$\eta$", "phi": r"$\phi$"},
    "tracks": {"eta": r"$\eta$", "phi": r"$\phi$"},
}
_MOST_HISTOGRAMS = 4


def _draw_counts(axes: Axes, comparison: Comparison) -> None:
    counts = {"Same": (comparison.same, GREY)}
    counts |= {label: (getattr(comparison, status), colour) for status, (label, colour, _) in _STATUSES.items()}
    numbers, colours = zip(*counts.values(), strict=True)
    axes.bar_label(axes.barh(list(counts), numbers, color=colours), fmt="{:,.0f}", padding=4)
    axes.invert_yaxis()
    axes.tick_params(axis="y", which="both", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set(xlim=(0, 1.3 * max(*numbers, 1)), xlabel=comparison.items.capitalize())


def _draw_places(axes: Axes, comparison: Comparison) -> None:
    table = comparison.differences
    (x, x_label), (y, y_label) = _MAPS[comparison.items].items()
    size = np.clip(600 / np.sqrt(len(table) + 1), 2, 40)
    for status, (_, colour, marker) in _STATUSES.items():
        own = table.filter(np.asarray(table["status"]) == status)
        axes.scatter(
            np.asarray(own[x]), np.asarray(own[y]), size, colour, marker=marker, linewidths=0.8, rasterized=True
        )
    axes.set(xlabel=x_label, ylabel=y_label)
    if len(table) == 0:
        axes.text(0.5, 0.5, "No differences", transform=axes.transAxes, ha="center", color=GREY)


def _draw_changes(axes: Axes, comparison: Comparison, column: str) -> None:
    changes = np.asarray(comparison.differences[f"delta_{column}"])
    changes = changes[np.isfinite(changes) & (changes != 0)]
    if len(changes) > 0:
        reach = np.abs(changes).max()
        axes.hist(changes, 41, range=(-reach, reach), color=GREEN, log=True)
        axes.set_ylim(bottom=0.5)
    axes.set(xlabel=f"{column}, B \N{MINUS SIGN} A", ylabel="Changed pairs")


def differences(
    comparison: Comparison, *, labels: tuple[str, str] | None = None, title: str | None = None, note: str = ""
) -> Picture:
    """Draws what `driftline.compare` found, with histograms for the four columns that changed most often.

    Args:
        comparison: From `driftline.compare.clusters`, `candidates` or `tracks`.
        labels: The names of A and B.
        title: The heading.
        note: Stands beside it.
    """
    measured = [name for name, change in comparison.columns.items() if change.count and change.largest is not None]
    columns = sorted(measured, key=lambda name: -comparison.columns[name].count)[:_MOST_HISTOGRAMS]
    heading = f"Differences between {comparison.items}" if title is None else title
    with drawing(13, 7.5 if columns else 4.5, heading, note) as picture:
        rows = picture.add_gridspec(2, 1, height_ratios=(4, 3)) if columns else picture.add_gridspec()
        upper = rows[0].subgridspec(1, 2, width_ratios=(1, 2))
        _draw_counts(picture.add_subplot(upper[0]), comparison)
        places = picture.add_subplot(upper[1])
        _draw_places(places, comparison)
        if labels:
            places.set_title(literal(f"A: {labels[0]}    B: {labels[1]}"), color=GREY)
        if columns:
            lower = rows[1].subgridspec(1, len(columns))
            for index, column in enumerate(columns):
                _draw_changes(picture.add_subplot(lower[index]), comparison, column)
    return picture
