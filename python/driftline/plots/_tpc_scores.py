"""Cluster efficiency, fakes and residuals against occupancy, from the matches that `tpc score` counts."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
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
from driftline.plots._tpc_savings import Scored, saving_curves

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
        "clusters_saved": Panel("Clusters saved [%]", "Efficiency", wanted, up_to_one=True),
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


def _truth_table(truth: TableLike, geometry: TableLike) -> pa.Table:
    with tpc_source(truth) as source:
        return _native.tpc_truth(as_source(source), as_source(geometry))


def _curves(truth: pa.Table, clusters: TableLike, occupancy: Occupancy | None) -> tuple[dict[str, Curve], Scored]:
    with tpc_source(clusters) as source:
        outcomes = _native.tpc_outcomes(as_source(truth), as_source(source))
        scores = arrays_of(load_columns(source, "cluster", {"row": ColumnKind.int32}, {"score": ColumnKind.float32}))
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
    return curves, Scored(outcomes["clusters"], scores.get("score"))


def _all_curves(
    truth: pa.Table, results: Mapping[str, TableLike], digits: TableLike, savings: bool | None
) -> dict[str, dict[str, Curve]]:
    """Unless `savings` says otherwise, clusters_saved is there if a result has scores."""
    occupancy = _occupancy_of(digits)
    curves, scored = {}, {}
    for label, result in results.items():
        curves[label], scored[label] = _curves(truth, result, occupancy)
    if savings is None:
        savings = any(result.scores is not None for result in scored.values())
    if savings and scored:
        for label, curve in saving_curves(truth, scored).items():
            curves[label]["clusters_saved"] = curve
    return curves


def tpc_curves(
    truth: TableLike, clusters: TableLike, *, digits: TableLike = None, geometry: TableLike = None
) -> dict[str, Curve]:
    """The numbers behind each panel of `tpc_scores`, by the panel's name."""
    return _all_curves(_truth_table(truth, geometry), {"": clusters}, digits, None)[""]


def tpc_scores(
    truth: TableLike,
    clusters: TableLike | Mapping[str, TableLike],
    *,
    digits: TableLike = None,
    panels: Sequence[str] | None = None,
    title: str = "TPC cluster finding",
    note: str | None = None,
    geometry: TableLike = None,
) -> Picture:
    """Draws efficiency, fake rate and residuals against occupancy, with the definitions of `driftline.tpc.score`.

    Args:
        truth: The true crossings, or digits with Monte Carlo labels.
        clusters: One result, or several by their labels. Ratios are to the first.
        digits: Occupancy is measured in these. Without them, the density of true crossings stands in for it.
        panels: Some of efficiency, fake_rate, pad_error, time_error, pad_residual, time_residual and clusters_saved.
            The last cuts on the column score of `class_scores`, and counts against the first result.
        title: The heading.
        note: Stands beside it. The default is "Toy simulation" if the truth records that it is one.
        geometry: The pad plane of labelled digits. The default is ALICE's.
    """
    known = _panels(digits is not None)
    names = chosen_panels(known, panels)
    savings = "clusters_saved" in names if panels else None
    curves = _all_curves(_truth_table(truth, geometry), labelled(clusters), digits, savings)
    chosen = {name: known[name] for name in names if all(name in own for own in curves.values())}
    return draw_sheet(chosen, curves, title, origin_note(truth) if note is None else note)
