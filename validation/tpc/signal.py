"""The charge that a crossing leaves on the pads: ionisation, diffusion, pad response and shaping."""

import numpy as np
from numpy.random import Generator

from validation.arrays import Array, Columns, Floats, Ints
from validation.tpc.pad_plane import CM_PER_BIN, Row

TRANSVERSE_DIFFUSION, LONGITUDINAL_DIFFUSION = 0.0209, 0.0221  # cm per sqrt(cm)
PAD_RESPONSE = 0.06  # cm
PEAKING_TIME = 0.8  # of a fourth-order semi-Gaussian shaper: 160 ns
SHAPING_DELAY = 1.25 * PEAKING_TIME  # the mean of that pulse
ELECTRONS_PER_CM = 28.0  # the most probable value at minimum ionisation
ADC_PER_ELECTRON = 2.0
DEPOSITS = 4  # independent ones in each crossing
HALF_PADS, HALF_BINS = 5, 6  # of the patch that one crossing can light
PULSE_REACH, DELAYS_PER_BIN, SPREADS_PER_BIN = 16, 64, 16  # the grid of the pulse table


def pulse_table() -> Floats:
    """The shaper's output for unit charge, by the spread of its arrival and the delay."""
    delay = np.arange(-PULSE_REACH * DELAYS_PER_BIN, PULSE_REACH * DELAYS_PER_BIN + 1) / DELAYS_PER_BIN
    scaled = np.clip(delay / PEAKING_TIME, 0, None)
    pulse = scaled**4 * np.exp(-4 * scaled)
    blurs = [np.exp(-0.5 * (delay / max(k / SPREADS_PER_BIN, 1e-3)) ** 2) for k in range(3 * SPREADS_PER_BIN)]
    table = np.array([np.convolve(pulse, blur, "same") for blur in blurs])
    return np.asarray(DELAYS_PER_BIN * table / table.sum(axis=1, keepdims=True), np.float32)


PULSE = pulse_table()


def normal_cdf(z: Floats) -> Floats:
    """An approximation by tanh, since NumPy has no error function."""
    return 0.5 + 0.5 * np.tanh(z * (0.7978846 + 0.0356774 * z * z))


def nearest(values: Floats) -> Ints:
    return np.rint(values).astype(np.int64)


def deposit(rng: Generator, crossings: Columns, row: Row) -> tuple[Floats, Ints, Ints]:
    """Each crossing's patch of signal [crossing, time, pad], with its time bins and its pads."""
    shape = (len(crossings["pad"]), DEPOSITS)
    at = {name: values[:, None] for name, values in crossings.items()}
    step = row.height / DEPOSITS
    length = step * np.sqrt(1 + at["dy_dx"] ** 2 + at["dz_dx"] ** 2)
    # Poisson statistics around a mean with a Landau-like 1/x^2 tail, then avalanche fluctuations.
    straggling = 0.55 + 0.25 * np.minimum(1 / (1 - rng.random(shape)) - 1, 200)
    electrons = rng.poisson(ELECTRONS_PER_CM * at["ionisation"] * length * straggling)
    charge = ADC_PER_ELECTRON * rng.gamma(electrons + 1e-9)
    along = (np.arange(DEPOSITS) + 0.5) * step - row.height / 2
    jitter = 1 / np.sqrt(electrons + 1.0)  # A cloud of few electrons is displaced rather than wide.

    def cloud(diffusion: float, slope: Floats) -> tuple[Array, Array]:
        spread = np.sqrt(diffusion**2 * at["drift"] + (slope * step) ** 2 / 12)
        return slope * along + spread * jitter * rng.standard_normal(shape), spread * np.sqrt(1 - jitter**2)

    shift_y, spread_y = cloud(TRANSVERSE_DIFFUSION, at["dy_dx"])
    shift_time, spread_time = (z / CM_PER_BIN for z in cloud(LONGITUDINAL_DIFFUSION, -at["dz_dx"]))
    pads = nearest(at["pad"]) + np.arange(-HALF_PADS, HALF_PADS + 1)
    bins = nearest(at["time"] + SHAPING_DELAY) + np.arange(-HALF_BINS, HALF_BINS + 1)
    edges = (np.append(pads, pads[:, -1:] + 1, axis=1) - 0.5 - at["pad"]) * row.width
    sigmas = (edges[:, None, :] - shift_y[..., None]) / np.hypot(spread_y, PAD_RESPONSE)[..., None]
    across = np.diff(normal_cdf(sigmas.astype(np.float32)), axis=2) * charge[..., None].astype(np.float32)
    delay = (bins - at["time"])[:, :, None] - shift_time[:, None, :]
    blur = np.minimum(nearest(spread_time * SPREADS_PER_BIN), len(PULSE) - 1)[:, None, :]
    shaped = PULSE[blur, np.clip(nearest((delay + PULSE_REACH) * DELAYS_PER_BIN), 0, PULSE.shape[1] - 1)]
    return shaped @ across, bins, pads
