"""The pad rows of one sector, and the drift volume above them."""

import math
from dataclasses import dataclass

DRIFT_LENGTH = 250.0
CM_PER_BIN = 0.516  # 2.58 cm/us, 200 ns samples
DRIFT_BINS = DRIFT_LENGTH / CM_PER_BIN
SECTORS = 36

# For each region: rows, x of the first row's centre, pad height and width, then two constants that fix the number
# of pads. Half of row i holds floor(base + (skip + i) * tan(10 degrees) * height / width).
REGIONS = (
    (17, 85.225, 0.75, 0.416, 33.20, 0),
    (15, 97.975, 0.75, 0.420, 33.00, 17),
    (16, 109.225, 0.75, 0.420, 33.08, 32),
    (15, 121.225, 0.75, 0.436, 31.83, 48),
    (18, 135.2, 1.0, 0.600, 38.00, 0),
    (16, 153.2, 1.0, 0.600, 38.00, 18),
    (16, 171.4, 1.2, 0.608, 47.90, 0),
    (14, 190.6, 1.2, 0.588, 49.55, 16),
    (13, 209.65, 1.5, 0.604, 59.39, 0),
    (12, 229.15, 1.5, 0.607, 64.70, 0),
)


@dataclass(frozen=True)
class Row:
    x: float
    height: float
    width: float
    pads: int


ROWS = [
    Row(x + i * height, height, width, 2 * math.floor(base + (skip + i) * math.tan(math.radians(10)) * height / width))
    for count, x, height, width, base, skip in REGIONS
    for i in range(count)
]
PADS_IN_SECTOR = sum(row.pads for row in ROWS)
