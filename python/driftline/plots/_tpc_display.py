"""What the cluster finder saw and did: one pad row closely, or a whole sector."""

import tomllib
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from driftline import _native, tpc
from driftline._columns import Arrays, arrays_of, refusal, require_one_frame, tpc_source
from driftline._native import InputError
from driftline._tables import TableLike, as_source
from driftline.plots._picture import BLUE, RED, Picture, drawing, origin_note

Span: TypeAlias = tuple[int, int]

_DEFAULT_PADS, _DEFAULT_TIME_BINS = 140, 48
_MOST_CELLS = 10_000_000


@dataclass(frozen=True)
class _Sector:
    number: int
    pads_per_row: NDArray[Any]
    digits: Arrays
    noisy: Arrays
    clusters: Arrays


def _where(columns: Arrays, chosen: NDArray[np.bool_]) -> Arrays:
    return {name: values[chosen] for name, values in columns.items()}


def _with(table: pa.Table, sector: int) -> Arrays:
    return arrays_of(table.filter(np.asarray(table["sector"]) == sector))


def _unmerged(cells: Arrays, rebin_time: int) -> Arrays:
    """Spreads each rebinned digit over its time bins, with its marks on the middle one."""
    step = np.tile(np.arange(rebin_time), len(cells["time"]))
    spread = {name: np.repeat(values, rebin_time) for name, values in cells.items()}
    marks = {name: spread[name] * (step == rebin_time // 2) for name in ("candidate", "peak")}
    return {**spread, **marks, "time": spread["time"] + step}


def _run_finder(digits: TableLike, sector: int | None, options: dict[str, Any]) -> _Sector:
    with tpc_source(digits) as source:
        found = tpc.cluster(source, **{**options, "dump": True, "labels": False, "packed": False})
    states = found.stages["digit_states"]
    require_one_frame(states, digits)
    present = np.unique(states["sector"]).tolist()
    if not present:
        raise refusal(digits, "there are no digits to draw")
    if sector is not None and sector not in present:
        raise refusal(digits, f"sector {sector} has no digits; these have: {', '.join(map(str, present))}")
    number = present[0] if sector is None else sector
    geometry = options.get("geometry")
    if geometry is None and options.get("axes"):
        pads = np.full(int(np.max(states["row"])) + 1, int(np.max(states["pad"])) + 1)
    else:
        pads = np.asarray(_native.tpc_pad_rows("alice" if geometry is None else as_source(geometry))["pads"])
    cells, noisy, clusters = (_with(table, number) for table in (states, found.stages["noisy_pads"], found.table))
    settings = tomllib.loads(found.table.schema.metadata[b"driftline.settings"].decode())
    return _Sector(number, pads, _unmerged(cells, settings["rebin_time"]), noisy, clusters)


def _busiest(places: NDArray[Any], length: int, end: int | None = None) -> Span:
    """The stretch of this length with the most entries."""
    ordered = np.sort(places).astype(np.int64)
    within = np.searchsorted(ordered, ordered + length) - np.arange(len(ordered))
    first = int(ordered[within.argmax()]) - 2 if len(ordered) else 0
    first = max(first if end is None else min(first, end - length), 0)
    return first, first + length - 1


def _draw_charges(picture: Picture, axes: Axes, digits: Arrays, pads: Span, times: Span) -> None:
    image = np.full((times[1] - times[0] + 1, pads[1] - pads[0] + 1), np.nan, np.float32)
    image[digits["time"] - times[0], digits["pad"].astype(int) - pads[0]] = digits["corrected_charge"]
    pale_blues = ListedColormap(colormaps["Blues"](np.linspace(0.08, 0.85, 128)))
    extent = (pads[0] - 0.5, pads[1] + 0.5, times[0] - 0.5, times[1] + 0.5)
    scale = LogNorm(1, digits["corrected_charge"].max(initial=10))
    shown = axes.imshow(image, pale_blues, scale, aspect="auto", interpolation="none", origin="lower", extent=extent)
    picture.colorbar(shown, label="Charge [ADC]", pad=0.015, aspect=30, format="%g")
    axes.set(xlim=extent[:2], ylim=extent[2:], xlabel="Pad", ylabel="Time bin")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=(1, 2, 5, 10)))
    axes.ticklabel_format(style="plain")


def _draw_clusters(axes: Axes, clusters: Arrays) -> None:
    # A cluster one cell wide has no spread, and is drawn with that of an evenly filled cell.
    width, height = (4 * np.maximum(clusters[name], 12**-0.5) for name in ("sigma_pad", "sigma_time"))
    centres = np.column_stack([clusters["pad"], clusters["time"]])
    look: dict[str, Any] = {"facecolor": "none", "edgecolor": RED, "linewidth": 1.3}
    ellipses = EllipseCollection(width, height, 0, units="xy", offsets=centres, offset_transform=axes.transData, **look)
    axes.add_collection(ellipses, autolim=False)
    axes.scatter([], [], 130, label=r"Cluster, 2$\sigma$", **look)


def tpc_row(
    digits: TableLike,
    row: int,
    *,
    sector: int | None = None,
    pads: Span | None = None,
    times: Span | None = None,
    truth: TableLike = None,
    title: str | None = None,
    note: str | None = None,
    **options: Any,  # noqa: ANN401
) -> Picture:
    """Runs the finder and draws a row's charges, with its peaks, dropped peaks, noisy pads and cluster ellipses.

    Args:
        digits: As for `driftline.tpc.cluster`, or O2's tpcdigits.root.
        row: The pad row.
        sector: The default is the first with digits.
        pads: The first and last pad. The default is the whole row, or the busiest 140 pads of a longer one.
        times: The first and last time bin. The default is the busiest 48.
        truth: True crossings to mark.
        title: The heading.
        note: Stands beside it. The default is "Toy simulation" if the digits record that they are one.
        options: Those of `driftline.tpc.cluster`.
    """
    found = _run_finder(digits, sector, options)
    if not 0 <= row < len(found.pads_per_row):
        raise InputError(f"there is no row {row}; the rows are 0 to {len(found.pads_per_row) - 1}")
    cells = _where(found.digits, found.digits["row"] == row)
    length = int(found.pads_per_row[row])
    pads = pads or _busiest(cells["pad"], min(length, _DEFAULT_PADS), length)
    cells = _where(cells, (cells["pad"] >= pads[0]) & (cells["pad"] <= pads[1]))
    times = times or _busiest(cells["time"], _DEFAULT_TIME_BINS)
    for name, (first, last) in (("pads", pads), ("time bins", times)):
        if not 0 <= first <= last < 2**31:
            raise InputError(f"{first} to {last} is no range of {name}")
    if (pads[1] - pads[0] + 1) * (times[1] - times[0] + 1) > _MOST_CELLS:
        raise InputError(f"a picture holds at most {_MOST_CELLS:,} cells; choose fewer pads or time bins")
    cells = _where(cells, (cells["time"] >= times[0]) & (cells["time"] <= times[1]))

    def nearby(columns: Arrays) -> Arrays:
        return _where(
            columns, (columns["row"] == row) & np.isclose(columns["time"].clip(*times), columns["time"], 0, 5)
        )

    heading = f"TPC sector {found.number}, row {row}" if title is None else title
    with drawing(10, 6.2, heading, origin_note(digits) if note is None else note) as picture:
        axes = picture.add_subplot()
        _draw_charges(picture, axes, cells, pads, times)
        _draw_clusters(axes, nearby(found.clusters))
        kept, dropped = _where(cells, cells["peak"] > 0), _where(cells, cells["candidate"] > cells["peak"])
        axes.scatter(kept["pad"], kept["time"], 16, "white", edgecolors="black", linewidths=0.8, label="Peak")
        axes.scatter(dropped["pad"], dropped["time"], 36, "black", marker="x", linewidths=1.5, label="Dropped peak")
        if truth is not None:
            crossings = nearby(_with(_native.tpc_truth(as_source(truth)), found.number))
            axes.scatter(
                crossings["pad"],
                crossings["time"],
                45,
                "#ffd92f",
                marker="P",
                edgecolors="black",
                linewidths=0.4,
                label="True crossing",
            )
        for index, pad in enumerate(np.unique(found.noisy["pad"][found.noisy["row"] == row])):
            axes.axvspan(pad - 0.5, pad + 0.5, color=RED, alpha=0.2, lw=0, label=None if index else "Noisy pad")
        picture.legend(loc="outside lower center", ncols=5, handletextpad=0.3)
    return picture


def tpc_sector(
    digits: TableLike,
    *,
    sector: int | None = None,
    title: str | None = None,
    note: str | None = None,
    **options: Any,  # noqa: ANN401
) -> Picture:
    """Runs the finder and draws the occupancy of each pad and row, with the noisy pads ringed.

    Occupancy is the share of time bins with a digit, from the sector's first digit to its last.
    The arguments are those of `tpc_row`.
    """
    found = _run_finder(digits, sector, options)
    cells, lengths = found.digits, found.pads_per_row
    rows, widest = len(lengths), int(lengths.max())
    indent = (widest - lengths) // 2
    time_bins = int(cells["time"].max()) - int(cells["time"].min()) + 1
    place = cells["row"].astype(int) * widest + indent[cells["row"]] + cells["pad"]
    occupancy = 100 * np.bincount(place, minlength=rows * widest).reshape(rows, widest) / time_bins
    pad = np.arange(widest) - indent[:, None]
    occupancy[(pad < 0) | (pad >= lengths[:, None])] = np.nan
    noisy = np.unique(np.column_stack([found.noisy["row"], found.noisy["pad"]]).astype(int), axis=0)

    heading = f"TPC sector {found.number}, {time_bins:,} time bins" if title is None else title
    with drawing(10, 6.2, heading, origin_note(digits) if note is None else note) as picture:
        plane, profile = picture.subplots(1, 2, sharey=True, width_ratios=(3, 1))
        # The noisy pads would otherwise set the scale, and leave all others one colour.
        top = np.nanquantile(occupancy[occupancy > 0], 0.995)
        extent = (-widest / 2, widest / 2, -0.5, rows - 0.5)
        shown = plane.imshow(
            occupancy, vmin=0, vmax=top, aspect="auto", interpolation="none", origin="lower", extent=extent
        )
        picture.colorbar(shown, label="Occupancy of a pad [%]", extend="max", pad=0.02, aspect=30)
        across = indent[noisy[:, 0]] + noisy[:, 1] + 0.5 - widest / 2
        label = f"Noisy pads: {len(noisy):,}"
        plane.scatter(across, noisy[:, 0], 110, facecolors="none", edgecolors="red", linewidths=1.6, label=label)
        plane.set(xlabel="Pad, from the middle of the row", ylabel="Row", xlim=extent[:2], ylim=extent[2:])
        plane.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=(1, 2, 5, 10)))
        profile.stairs(
            np.nanmean(occupancy, 1), np.arange(rows + 1) - 0.5, orientation="horizontal", color=BLUE, fill=True
        )
        profile.set_xlabel("Of a row [%]")
        picture.legend(loc="outside lower center")
    return picture
