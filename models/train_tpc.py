"""Trains the shipped TPC networks on toy simulations of ALICE and of many made-up detectors."""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.spatial import cKDTree

from driftline import tpc
from driftline.training.tpc import Frame, train
from driftline.training.tpc_loss import MATCHED

ALICE_FRAMES = (
    {"occupancy": 0.1, "time_bins": 1500},
    {"occupancy": 0.25, "time_bins": 1000, "spread": 0.1, "collisions": 20, "landau_tail": 0.35, "momentum": 1.1},
)
MADE_UP_DETECTORS = 36
CELLS_PER_DETECTOR = 1_600_000
ALICE_SPREAD = 0.23
"""In cm: the transverse diffusion of ALICE's gas over half its drift."""
WIDEST_SIGNAL = 1.4
"""In cells: that of five equal ones, which fill a window."""
CLEAR_OF_NOISE = 6
WINDOW = {"window_rows": 1, "window_pads": 2, "window_times": 2, "suppress_noise": False}


def places(table: pa.Table) -> cKDTree:
    return cKDTree(np.column_stack([100.0 * np.asarray(table["row"]), table["pad"], table["time"]]))


def in_pieces(truth: pa.Table, classical: pa.Table, noise: float) -> pa.Table:
    """A truth in which all charge is wanted.

    A track along a row or along the drift leaves a ridge with several maxima, which no window holds. Taught that all
    but one are fakes, networks lose its charge. So a ridge counts as the classical finder's clusters on it.
    """
    compact = truth.filter(np.maximum(truth["sigma_pad"], truth["sigma_time"]) < WIDEST_SIGNAL)
    unexplained = places(compact).query(places(classical).data)[0] > MATCHED
    pieces = classical.filter(unexplained & (np.asarray(classical["q_max"]) > CLEAR_OF_NOISE * noise))
    names = {name: name for name in ("row", "pad", "time", "sigma_pad", "sigma_time", "q_max")} | {"charge": "q_tot"}
    return pa.table({name: np.concatenate([compact[name], pieces[other]]) for name, other in names.items()})


def made_up_frame(seed: int) -> Frame:
    """The ranges span what a TPC's designers choose: pads and time bins not far from the width of a signal."""
    rng = np.random.default_rng(seed)

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    rows, width, height = round(between(8, 64)), between(0.15, 0.6), between(0.7, 1.5)
    x = between(30, 120) + height * np.arange(rows)
    pads = np.full(rows, 2 * round(between(32, 128)))
    if rng.random() < 0.5:  # A trapezium.
        pads = 2 * np.rint(pads / 2 * x / x.mean()).astype(int)
    sizes = {"pad_width": np.full(rows, width), "pad_height": np.full(rows, height)}
    geometry = {"row": np.arange(rows), "pads": pads, "x": x, **sizes}
    shaping, noise = between(0.8, 2.8), between(0.5, 4)
    digits, truth = tpc.simulate(
        geometry=geometry,
        seed=seed,
        time_bins=CELLS_PER_DETECTOR // int(pads.sum()),
        occupancy=between(0.06, 0.28),
        looper_fraction=between(0.03, 0.25),
        momentum=between(0.2, 1),
        collisions=between(14, 30),
        landau_tail=between(0.3, 0.7),
        diffusion=between(0.25, 0.9) * width / ALICE_SPREAD,
        pad_response=rng.uniform(0.3, 1),
        shaping=shaping,
        # The gain is set so that a signal stands well above the noise, however long its pulse.
        gain=between(1.5, 4) * noise * shaping / height,
        pad_gain_spread=rng.uniform(0, 0.12),
        spread=0.1,
        noise=noise,
        threshold=between(3, 6) * noise,
        threads=1,
    )
    classical = tpc.cluster(digits, geometry=geometry, disable_noisy_pad_filter=True, threads=1).table
    return Frame(digits, in_pieces(truth, classical, noise), geometry)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("digits", nargs="+", type=Path, help="frames of ALICE from another simulation")
    add("--truth", nargs="+", type=Path, required=True)
    add("-o", "--output", type=Path, required=True)
    add("--steps", type=int, default=40_000)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "most pulses are too long")  # Some are meant to be.
    frames = [Frame(*files) for files in zip(options.digits, options.truth, strict=True)]
    frames += [Frame(*tpc.simulate(seed=100 + number, set=own, threads=1)) for number, own in enumerate(ALICE_FRAMES)]
    frames += [made_up_frame(200 + number) for number in range(MADE_UP_DETECTORS)]
    settings = {**WINDOW, "disable_noisy_pad_filter": True}
    train(frames, options.output, hidden=(32, 32), steps=options.steps, fake_cost=1.65, threads=1, set=settings)


if __name__ == "__main__":
    main()
