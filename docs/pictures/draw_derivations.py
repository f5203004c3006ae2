"""Draws the figures of lst-derivations.md into this folder. Bends and gaps are exaggerated."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

TRACK, OTHER, SENSOR = "#c0392b", "#2471a3", "#555555"


def along_arc(start: complex, heading: float, curvature: float, path: float) -> complex:
    return complex(start + np.exp(1j * heading) * (np.exp(1j * curvature * path) - 1) / (1j * curvature))


def line(axes: Axes, points: list[complex], colour: str = "black", style: str = "-", width: float = 1) -> None:
    axes.plot(np.real(points), np.imag(points), style, color=colour, linewidth=width)


def arc(axes: Axes, start: complex, heading: float, curvature: float, path: float, colour: str = TRACK) -> None:
    line(axes, [along_arc(start, heading, curvature, step) for step in np.linspace(0, path, 60)], colour, width=1.6)


def label(axes: Axes, at: complex, text: str, colour: str = "black") -> None:
    axes.text(at.real, at.imag, text, color=colour, ha="center", va="center")


def arrow(axes: Axes, start: complex, step: complex, colour: str = "black") -> None:
    end = start + step
    axes.annotate("", (end.real, end.imag), (start.real, start.imag), arrowprops={"arrowstyle": "->", "color": colour})


def panels(*titles: str) -> tuple[Figure, list[Axes]]:
    figure, grid = plt.subplots(1, len(titles), figsize=(5.2 * len(titles), 3), squeeze=False, layout="constrained")
    for axes, title in zip(grid[0], titles, strict=True):
        axes.set_title(title)
        axes.set_aspect("equal")
        axes.axis("off")
    return figure, list(grid[0])


def mini_doublet() -> Figure:
    figure, (axes,) = panels("The partner's window")
    radius, gap, curvature = 8.0, 1.5, 0.08
    angle = np.arcsin(curvature * radius / 2)
    for sign, colour in ((1, TRACK), (-1, OTHER)):
        arc(axes, 0, -sign * angle, sign * curvature, 2 * angle / curvature + 2.2, colour)
    for depth, name in ((radius, "anchor"), (radius + gap, "partner")):
        line(axes, [depth - 2j, depth + 2j], SENSOR, width=2)
        label(axes, depth - 2.4j, name, SENSOR)
    reach = 1j * gap * np.tan(angle + 0.1)
    line(axes, [radius + gap - reach, radius + gap + reach], "#f39c12", width=6)
    line(axes, [0, radius + 3], style=":")
    line(axes, [0, radius], style="o")
    label(axes, 0.2 - 0.9j, "beam line")
    label(axes, 4 + 0.25j, "$r$")
    label(axes, radius + 0.95 + 0.17j, r"$\alpha$")
    label(axes, 4 + 1.3j, "either charge, at the threshold")
    return figure


def segment() -> Figure:
    figure, (across, along) = panels("One arc: opposite turns from the chord", "Pointing: $z$ is linear in the path")
    turn, length = 0.4, 8.0
    curvature = 2 * np.sin(turn) / length
    arc(across, 0, turn, -curvature, 2 * turn / curvature)
    line(across, [-1, length + 2.5], style=":")
    for end, heading, name in ((0, turn, "$t_1$"), (length, -turn, "$t_2$")):
        arrow(across, end, 2.4 * np.exp(1j * heading), OTHER)
        line(across, [end - 1.3j, end + 1.3j], SENSOR, width=2)
        label(across, end + 1.8 * np.exp(0.45j * heading), name)
    line(across, [0, length], style="o")
    label(across, length / 2 - 0.4j, "chord, $L$")

    inner = 2.2 + 2j
    for vertex in (-1.5, 1.5):
        line(along, [vertex, inner + 0.5 * (inner - vertex)], OTHER, "--")
    line(along, [-2.5, 6.5], style=":")
    line(along, [-1.5, 1.5], "#f39c12", width=6)
    line(along, [0.2, inner + 0.9 * (inner - 0.2)], TRACK, width=1.6)
    line(along, [inner, inner + 0.75 * (inner - 0.2)], style="o")
    label(along, -0.4j, r"luminous region, $\pm Z$")
    label(along, 6.7, "$z$")
    label(along, inner + 1.1, "$z_1, A_0$")
    label(along, 4.6 + 3.3j, "$z_2, A_0 + A$")
    return figure


def track_state() -> Figure:
    figure, (axes,) = panels("The state is a correction to a helix")
    curvature, path = 0.07, 9.0
    arc(axes, 0, 0, curvature, path, SENSOR)
    arc(axes, 0.6j, 0.07, curvature * 1.1, path * 0.93)
    for step, name in ((0.0, "offset"), (path * 0.85, "offset, after $s$")):
        here = along_arc(0, 0, curvature, step)
        left = 1j * np.exp(1j * curvature * step)
        arrow(axes, here, left * (0.6 + 0.08 * step), OTHER)
        label(axes, here - 0.45 * left + 0.6, name, OTHER)
    label(axes, 4.5 + 0.2j, "helix", SENSOR)
    label(axes, 3.2 + 1.8j, "track", TRACK)
    return figure


if __name__ == "__main__":
    for draw in (mini_doublet, segment, track_state):
        draw().savefig(Path(__file__).with_name(f"{draw.__name__}.png"), dpi=90)
