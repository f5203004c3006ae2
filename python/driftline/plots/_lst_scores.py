"""Tracking efficiency, fake rate and duplicate rate, from the matches that `lst score` counts."""

from collections.abc import Mapping, Sequence

import numpy as np

from driftline import _native
from driftline._columns import Arrays, arrays_of
from driftline._lst_inputs import TYPES, candidate_source
from driftline._ntuple import TRUTH_BRANCHES, event_source
from driftline._tables import TableLike
from driftline.plots._curve import Curve, rate_curve
from driftline.plots._picture import Picture, origin_note
from driftline.plots._results import labelled
from driftline.plots._sheet import Panel, chosen_panels, draw_sheet

_THRESHOLD = 0.9
_PT_EDGES = np.array([0.5, 0.7, 0.8, _THRESHOLD, 1.1, 1.4, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000])
_ETA_EDGES = np.linspace(-4.5, 4.5, 19)
_RADIUS_EDGES = np.array([0, 2.5, 5, 10, 20, 30, 60])


def _panels(all_collisions: bool) -> dict[str, Panel]:
    pt, eta, radius = r"$p_\mathrm{T}$ [GeV]", r"$\eta$", "Vertex radius [cm]"
    fast, within, prompt = rf"$p_\mathrm{{T}}$ > {_THRESHOLD} GeV", r"$|\eta|$ < 4.5", "$r$ < 2.5 cm"
    whose = "All collisions" if all_collisions else "Hard scatter"
    return {
        "efficiency_pt": Panel(
            pt, "Efficiency", f"{whose}, {within}, {prompt}", log_x=True, up_to_one=True, threshold=_THRESHOLD
        ),
        "efficiency_eta": Panel(eta, "Efficiency", f"{whose}, {fast}, {prompt}", up_to_one=True),
        "efficiency_radius": Panel(radius, "Efficiency", rf"{whose}, {fast}, $|\eta|$ < 2.4", up_to_one=True),
        "fake_rate_pt": Panel(pt, "Fake rate", within, log_x=True, threshold=_THRESHOLD),
        "fake_rate_eta": Panel(eta, "Fake rate", fast),
        "fake_rate_type": Panel("Candidate type", "Fake rate", f"{fast}, {within}", categories=TYPES),
        "duplicate_rate_pt": Panel(pt, "Duplicate rate", within, log_x=True, threshold=_THRESHOLD),
        "duplicate_rate_eta": Panel(eta, "Duplicate rate", fast),
        "duplicate_rate_radius": Panel(radius, "Duplicate rate", f"Matched, {fast}, {within}"),
    }


def _efficiencies(particles: Arrays, all_collisions: bool) -> dict[str, Curve]:
    wanted, hard, prompt, central = (particles[name] > 0 for name in ("wanted", "hard", "prompt", "central"))
    hard |= all_collisions
    selections = {
        "pt": (hard & prompt & (particles["pt"] >= _PT_EDGES[0]), _PT_EDGES),
        "eta": (hard & prompt & wanted, _ETA_EDGES),
        "radius": (hard & central & wanted & (particles["radius"] < _RADIUS_EDGES[-1]), _RADIUS_EDGES),
    }
    return {
        f"efficiency_{axis}": rate_curve(particles[axis][chosen], particles["found"][chosen], edges)
        for axis, (chosen, edges) in selections.items()
    }


def _candidate_rates(candidates: Arrays) -> dict[str, Curve]:
    counted = candidates["counted"] > 0
    # The score counts a candidate that breaks the rules of its type whatever its pT, which may even be NaN.
    pt = np.where(counted, np.fmax(candidates["pt"], _THRESHOLD), np.fmin(candidates["pt"], _THRESHOLD - 1e-9))
    kind = np.select([candidates["type"] == name for name in TYPES], range(len(TYPES)), -1)
    axes = {
        "pt": (pt, (candidates["in_acceptance"] > 0) & (pt >= _PT_EDGES[0]), _PT_EDGES),
        "eta": (candidates["eta"], counted, _ETA_EDGES),
        "type": (kind, counted & (kind >= 0), np.arange(len(TYPES) + 1.0)),
        "radius": (candidates["radius"], counted & (candidates["radius"] < _RADIUS_EDGES[-1]), _RADIUS_EDGES),
    }
    curves = {}
    for flag, last in (("fake", "type"), ("duplicate", "radius")):
        for axis in ("pt", "eta", last):
            x, chosen, edges = axes[axis]
            curves[f"{flag}_rate_{axis}"] = rate_curve(x[chosen], candidates[flag][chosen], edges)
    return curves


def lst_curves(events: TableLike, candidates: TableLike, *, all_collisions: bool = False) -> dict[str, Curve]:
    """The numbers behind each panel of `lst_scores`, by the panel's name."""
    with event_source(events, TRUTH_BRANCHES) as source:
        outcomes = _native.lst_outcomes(source, candidate_source(candidates))
    efficiencies = _efficiencies(arrays_of(outcomes["particles"]), all_collisions)
    return efficiencies | _candidate_rates(arrays_of(outcomes["candidates"]))


def lst_scores(
    events: TableLike,
    candidates: TableLike | Mapping[str, TableLike],
    *,
    panels: Sequence[str] | None = None,
    all_collisions: bool = False,
    title: str = "Line segment tracking",
    note: str | None = None,
) -> Picture:
    """Draws efficiency, fake rate and duplicate rate, with the definitions of `driftline.lst.score`.

    Args:
        events: A trackingNtuple with truth.
        candidates: One result, or several by their labels. Ratios are to the first.
        panels: Some of efficiency_{pt,eta,radius}, fake_rate_{pt,eta,type} and duplicate_rate_{pt,eta,radius}.
        all_collisions: Count pile-up particles in the efficiencies, beside those of the hard scatter.
        title: The heading.
        note: Stands beside it. The default is "Toy simulation" if the events record that they are one.
    """
    known = _panels(all_collisions)
    chosen = {name: known[name] for name in chosen_panels(known, panels)}
    curves = {
        label: lst_curves(events, result, all_collisions=all_collisions)
        for label, result in labelled(candidates).items()
    }
    return draw_sheet(chosen, curves, title, origin_note(events) if note is None else note)
