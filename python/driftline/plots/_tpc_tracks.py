"""A sector's clusters across its rows, where they line up into tracks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from driftline import _native, tpc
from driftline._columns import Arrays, arrays_of, refusal, require_one_frame, tpc_source
from driftline._tables import TableLike, as_source
from driftline.plots._picture import Picture, drawing, origin_note

_CLUSTERS_PER_ROW = 30  # Tuned: with more the tracks merge to the eye.


def _readable_times(clusters: Arrays) -> tuple[int, int]:
    """The middle of the frame, as far as its clusters can be told apart."""
    times = np.sort(clusters["time"])
    spare = max(len(times) - _CLUSTERS_PER_ROW * len(np.unique(clusters["row"])), 0) // 2
    return int(times[spare]), int(np.ceil(times[-1 - spare]))


def _coordinates(clusters: Arrays, geometry: TableLike) -> dict[str, NDArray[Any]]:
    """By their labels: across the rows, along a row, and along the drift."""
    if "x" in clusters:
        return {"x [cm]": clusters["x"], "y [cm]": clusters["y"], "z [cm]": clusters["z"]}
    if geometry is None:
        return {"Row": clusters["row"], "Pad": clusters["pad"], "Time bin": clusters["time"]}
    pads = np.asarray(_native.tpc_pad_rows(as_source(geometry))["pads"])
    centred = clusters["pad"] - (pads[clusters["row"]] - 1) / 2
    return {"Row": clusters["row"], "Pad, from the middle of the row": centred, "Time bin": clusters["time"]}


def tpc_tracks(
    digits: TableLike,
    *,
    sector: int | None = None,
    times: tuple[int, int] | None = None,
    title: str | None = None,
    note: str | None = None,
    **options: Any,  # noqa: ANN401
) -> Picture:
    """Runs the finder and draws a sector's clusters across the rows: on the pad plane, and along the drift.

    Each view is coloured by the coordinate that it leaves out. The axes are in cm for ALICE's pad plane, and for any
    other with `cm=True`. The default `times` are a stretch with about 30 clusters in a row. The other arguments are
    those of `tpc_row`.
    """
    geometry = options.get("geometry")
    if geometry == "alice" if isinstance(geometry, str) else geometry is None and not options.get("axes"):
        options.setdefault("cm", True)
    with tpc_source(digits) as source:
        table = tpc.cluster(source, **{**options, "labels": False, "packed": False}).table
    require_one_frame(table, digits)
    present = np.unique(table["sector"]).tolist()
    if not present:
        raise refusal(digits, "there are no clusters to draw")
    if sector is not None and sector not in present:
        raise refusal(digits, f"sector {sector} has no clusters; these have: {', '.join(map(str, present))}")
    number = present[0] if sector is None else sector
    clusters = arrays_of(table.filter(np.asarray(table["sector"]) == number))
    first, last = times or _readable_times(clusters)
    shown = (clusters["time"] >= first - 0.5) & (clusters["time"] <= last + 0.5)
    if not shown.any():
        raise refusal(digits, f"sector {number} has no clusters in the time bins {first} to {last}")
    across, along, drift = ((name, values[shown]) for name, values in _coordinates(clusters, geometry).items())

    heading = f"TPC sector {number}, time bins {first:,} to {last:,}" if title is None else title
    with drawing(10, 8.4, heading, origin_note(digits) if note is None else note) as picture:
        views = picture.subplots(2, 1, sharex=True)
        for axes, (upright, colour) in zip(views, ((along, drift), (drift, along)), strict=True):
            dots = axes.scatter(across[1], upright[1], 5, colour[1], cmap="turbo", linewidths=0, rasterized=True)
            picture.colorbar(dots, label=colour[0], pad=0.015)
            axes.set_ylabel(upright[0])
        views[1].set_xlabel(across[0])
    return picture
