"""Between Geant4's deposits and the fast simulation's crossings."""

import numpy as np
from numpy.random import Generator

from validation.arrays import Array, Floats
from validation.geant4.collisions import DEPOSIT
from validation.tracker.bunch_crossing import afterglow
from validation.tracker.sensors import SENSOR_THICKNESS, Detector
from validation.tracker.transport import SENSOR, SLOPE_U, SLOPE_V, U, V, transport

MINIMUM_IONISATION = 0.0033  # GeV per cm of silicon


def afterglow_deposits(rng: Generator, detector: Detector, collisions: float) -> Array:
    _, crossings = transport(rng, detector, afterglow(rng, detector, collisions))
    deposits = np.zeros(len(crossings), DEPOSIT)
    deposits["sensor"], deposits["particle"] = crossings[:, SENSOR], -1
    middle = np.column_stack([crossings[:, [U, V]], np.zeros(len(crossings))])
    path = np.column_stack([crossings[:, [SLOPE_U, SLOPE_V]], np.ones(len(crossings))])
    path *= SENSOR_THICKNESS[detector.kind[deposits["sensor"]], None]
    deposits["entry"], deposits["exit"] = middle - path / 2, middle + path / 2
    deposits["energy"] = MINIMUM_IONISATION * np.linalg.norm(path, axis=1)
    return deposits


def as_crossings(detector: Detector, deposits: Array) -> Floats:
    """The slopes give a cluster's extent, even if the particle stopped."""
    middle, path = (deposits["entry"] + deposits["exit"]) / 2, deposits["exit"] - deposits["entry"]
    depth = np.copysign(SENSOR_THICKNESS[detector.kind[deposits["sensor"]]], path[:, 2])
    return np.column_stack([deposits["sensor"], deposits["particle"], middle[:, :2], path[:, :2] / depth[:, None]])
