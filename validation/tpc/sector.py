"""A sector's digits: signals and noise, summed, zero-suppressed and digitised."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from validation.arrays import Columns
from validation.tpc.helices import cross_row, make_helices
from validation.tpc.pad_plane import DRIFT_BINS, PADS_IN_SECTOR, ROWS, Row
from validation.tpc.signal import deposit
from validation.tpc.truth import describe, label_digits

ADC_MAX = 1023.0
NEGLIGIBLE_CHARGE = 0.02


@dataclass(frozen=True)
class Conditions:
    time_bins: int
    noise: float
    threshold: float
    fraction_bits: int
    looper_fraction: float
    noisy_pads: int
    labels: bool


def join(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def simulate_row(
    rng: Generator, helices: Columns, row: Row, noisy_pads: int, conditions: Conditions
) -> tuple[Columns, Columns]:
    time_bins = conditions.time_bins
    crossings = cross_row(helices, row, time_bins)
    patch, bins, pads = deposit(rng, crossings, row)
    inside = ((bins >= 0) & (bins < time_bins))[:, :, None] & ((pads >= 0) & (pads < row.pads))[:, None, :]
    crossing, i, j = np.nonzero(inside & (patch > NEGLIGIBLE_CHARGE))
    cells, shares = bins[crossing, i] * row.pads + pads[crossing, j], patch[crossing, i, j]
    adc = rng.standard_normal(time_bins * row.pads, dtype=np.float32) * np.float32(conditions.noise)
    np.add.at(adc, cells, shares)
    for pad in rng.integers(0, row.pads, noisy_pads):
        adc[pad :: row.pads] += rng.normal(rng.uniform(1, 8), rng.uniform(1, 3), time_bins)
    fired = np.flatnonzero(adc >= conditions.threshold)
    scale = np.float32(2**conditions.fraction_bits)
    digits: Columns = {
        "pad": (fired % row.pads).astype(np.uint8),
        "time": (fired // row.pads).astype(np.int32),
        "charge": np.rint(np.minimum(adc[fired], np.float32(ADC_MAX)) * scale) / scale,
    }
    if conditions.labels:
        digits["labels"] = label_digits(fired, cells, crossings["track"][crossing], shares)
    return digits, describe(crossings, patch)


def simulate_sector(rng: Generator, sector: int, rate: float, conditions: Conditions) -> tuple[Columns, Columns]:
    """The digits and truth of a sector in which `rate` tracks start in each time bin."""
    tracks = round(rate * (conditions.time_bins + DRIFT_BINS))
    helices = make_helices(rng, tracks, conditions.looper_fraction, conditions.time_bins)
    noisy_pads = np.bincount(rng.integers(0, len(ROWS), conditions.noisy_pads), minlength=len(ROWS))
    rows = [simulate_row(rng, helices, row, noisy_pads[index], conditions) for index, row in enumerate(ROWS)]

    def placed(part: Columns, row: int) -> Columns:
        size = len(part["pad"])
        return {"sector": np.full(size, sector, np.uint8), "row": np.full(size, row, np.uint8), **part}

    digits, truth = (join([placed(part, row) for row, part in enumerate(parts)]) for parts in zip(*rows, strict=True))
    order = np.argsort(digits["time"], kind="stable")
    return {name: values[order] for name, values in digits.items()}, truth


def find_rate(occupancy: float, conditions: Conditions) -> float:
    """The rate of tracks that fires that share of all cells, from short trials."""
    trial = replace(conditions, time_bins=int(np.clip(40 / occupancy, 300, 2000)), noisy_pads=0, labels=False)
    noise_only = 0.5 * math.erfc(conditions.threshold / max(conditions.noise, 1e-6) / math.sqrt(2))
    if occupancy <= noise_only:
        return 0.0
    rate = 30 * occupancy
    for attempt in range(2):
        digits, _ = simulate_sector(np.random.default_rng(attempt), 0, rate, trial)
        seen = len(digits["pad"]) / (PADS_IN_SECTOR * trial.time_bins)
        # Tracks overlap at random, so the share of empty cells falls exponentially with their rate.
        rate *= math.log1p(noise_only - occupancy) / math.log1p(min(noise_only - seen, -1e-6))
    return rate
