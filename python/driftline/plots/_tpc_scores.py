"""Cluster efficiency, fakes and residuals against occupancy, from the matches that `tpc score` counts."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from driftline import _native, tpc
from driftline._columns import FRAME_COLUMNS, arrays_of, load_columns, path_of, require_one_frame, tpc_source
from driftline._native import ColumnKind
from driftline._tables import TableLike, as_source
from driftline.plots._curve import Curve, error_curve, rate_curve, share_curve
from driftline.plots._occupancy import Occupancy
from driftline.plots._picture import Picture, origin_note
from driftline.plots._results import labelled
from driftline.plots._sheet import Panel, chosen_panels, draw_sheet

_RESIDUAL_EDGES = np.linspace(-1.5, 1.5, 26)


def _panels(from_digits: bool) -> dict[str, Panel]:
    crowding = "Local occupancy [%]" if from_digits else "True crossings per 100 cells"
    wanted, share = r"No loopers, $q_\mathrm{max} \geq$ 6 ADC", "Share of matches"
    return {
        "efficiency": Panel(crowding, "Efficiency", wanted, up_to_one=True),
        "pad_error": Panel(crowding, "Pad error [pads]", "68th percentile of |residual|"),
        "time_error": Panel(crowding, "Time error [time bins]", "68th percentile of |residual|"),
        "fake_rate": Panel(crowding, "Fake rate", "All clusters"),
        "pad_residual": Panel("Pad residual [pads]", share, wanted, log_y=True),
        "time_residual": Panel("Time residual [time bins]", share, wanted, log_y=True),
    }


def _occupancy_of(digits: TableLike) -> Occupancy | None:
    if digits is None:
        return None
    path = path_of(digits)
    if path and path.name.lower().endswith((".zs", ".zs.gz")):
        digits = tpc.decode(path)
    cell = dict.fromkeys(("row", "pad", "time"), ColumnKind.int32)
    with tpc_source(digits) as source:
        table = load_columns(source, "digit", cell, {"sector": ColumnKind.int32} | FRAME_COLUMNS)
    require_one_frame(table, digits)
    columns = arrays_of(table)
    return Occupancy({"sector": np.zeros_like(columns["row"])} | columns)


def _curves(truth: TableLike, clusters: TableLike, occupancy: Occupancy | None) -> dict[str, Curve]:
    with tpc_source(clusters) as source:
        outcomes = _native.tpc_outcomes(as_source(truth), as_source(source))
    crossings, found = arrays_of(outcomes["crossings"]), arrays_of(outcomes["clusters"])
    occupancy = occupancy or Occupancy(crossings)
    crowding = occupancy.at(crossings)
    # The bins follow the truth alone, so that all results share them.
    least, most = np.quantile(crowding, (0.01, 0.99)) if len(crowding) else (0, 1)
    edges = np.asarray(MaxNLocator(12).tick_values(least, max(most, least + 0.01)))
    wanted = crossings["wanted"] > 0
    matched = wanted & (crossings["found"] > 0)
    curves = {
        "efficiency": rate_curve(crowding[wanted], crossings["found"][wanted], edges),
        "fake_rate": rate_curve(occupancy.at(found), found["fake"], edges),
    }
    for axis in ("pad", "time"):
        residual = crossings[f"{axis}_residual"][matched]
        curves[f"{axis}_error"] = error_curve(crowding[matched], residual, edges)
        curves[f"{axis}_residual"] = share_curve(residual, _RESIDUAL_EDGES)
    return curves


def tpc_curves(truth: TableLike, clusters: TableLike, *, digits: TableLike = None) -> dict[str, Curve]:
    """The numbers behind each panel of `tpc_scores`, by the panel's name."""
    return _curves(truth, clusters, _occupancy_of(digits))


def tpc_scores(
    truth: TableLike,
    clusters: TableLike | Mapping[str, TableLike],
    *,
    digits: TableLike = None,
    panels: Sequence[str] | None = None,
    title: str = "TPC cluster finding",
    note: str | None = None,
) -> Picture:
    """Draws efficiency, fake rate and residuals against occupancy, with the definitions of `driftline.tpc.score`.

    Args:
        truth: The true crossings.
        clusters: One result, or several by their labels. Ratios are to the first.
        digits: Occupancy is measured in these. Without them, the density of true crossings stands in for it.
        panels: Some of efficiency, fake_rate, pad_error, time_error, pad_residual and time_residual.
        title: The heading.
        note: Stands beside it. The default is "Toy simulation" if the truth records that it is one.
    """
    known = _panels(digits is not None)
    chosen = {name: known[name] for name in chosen_panels(known, panels)}
    occupancy = _occupancy_of(digits)
    curves = {label: _curves(truth, result, occupancy) for label, result in labelled(clusters).items()}
    return draw_sheet(chosen, curves, title, origin_note(truth) if note is None else note)
