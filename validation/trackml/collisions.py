"""Top pairs and pile-up from Pythia 8."""

import numpy as np
import pandas as pd
import pythia8
from numpy.random import Generator

from validation.trackml.layout import BARCODE

COLUMNS = [*BARCODE, "particle_type", "process", "vx", "vy", "vz", "vt", "px", "py", "pz", "m", "q"]
BEAM_SIGMA = (0.015, 0.015, 55.0)
MIN_PT, MAX_ETA = 0.15, 4.0  # as in TrackML
MAX_VERTEX_RADIUS, MAX_VERTEX_Z = 500.0, 2500.0
PHOTON = 22


def start_pythia(seed: int, *settings: str) -> pythia8.Pythia:
    pythia = pythia8.Pythia("", False)
    for line in ("Beams:eCM = 14000", "Print:quiet = on", "Random:setSeed = on", f"Random:seed = {seed}", *settings):
        pythia.readString(line)
    if not pythia.init():
        raise OSError("Pythia did not start; does PYTHIA8DATA name its folder xmldoc?")
    return pythia


class Collider:
    def __init__(self, seed: int, pileup: float) -> None:
        self.pileup = pileup
        self.hard = start_pythia(2 * seed, "Top:gg2ttbar = on", "Top:qqbar2ttbar = on")
        self.soft = start_pythia(2 * seed + 1, "SoftQCD:all = on") if pileup else None

    def bunch_crossing(self, rng: Generator) -> pd.DataFrame:
        """Its charged particles and photons, as ACTS's CSV reader wants them."""
        rows = []
        for vertex, pythia in enumerate([self.hard] + [self.soft] * rng.poisson(self.pileup), start=1):
            while not pythia.next():
                pass
            x, y, z = rng.normal(0, BEAM_SIGMA)
            event = pythia.event
            for index in range(event.size()):
                p = event[index]
                if p.isFinal() and (p.isCharged() or p.id() == PHOTON) and p.pT() > MIN_PT and abs(p.eta()) < MAX_ETA:
                    vx, vy, vz = x + p.xProd(), y + p.yProd(), z + p.zProd()
                    if np.hypot(vx, vy) < MAX_VERTEX_RADIUS and abs(vz) < MAX_VERTEX_Z:
                        barcode = (vertex, 0, index, 0, 0)
                        rows.append((*barcode, p.id(), 0, vx, vy, vz, 0, p.px(), p.py(), p.pz(), p.m(), p.charge()))
        return pd.DataFrame(rows, columns=COLUMNS)
