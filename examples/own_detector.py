"""Cluster a detector of your own: 16 rows of 96 pads, a 12-bit ADC with a pedestal, and no zero suppression."""

import numpy as np

from driftline import tpc

ROWS, PADS, TIME_BINS = 16, 96, 200
PEDESTAL, NOISE = 250, 3

# In place of your readout: one straight track over the noise, as a dense array of samples.
row, pad, time = np.ogrid[:ROWS, :PADS, :TIME_BINS]
true_pad, true_time = 20.3 + 2.5 * row, 60.7 + 1.5 * row
signal = 600 * np.exp(-0.5 * (((pad - true_pad) / 0.7) ** 2 + ((time - true_time) / 1.0) ** 2))
samples = np.random.default_rng(1).normal(PEDESTAL + signal, NOISE).round().astype(np.uint16)

# The array's shape is the pad plane. If rows differ in length, give geometry={"row": ..., "pads": ...}.
settings = tpc.Settings(pedestal=PEDESTAL, threshold=5 * NOISE, charge_scale=1024 / 4096)
finder = tpc.ClusterFinder(set=settings)
clusters = finder.cluster(samples, axes="row,pad,time")

print(clusters.summary)
slope, start = np.polyfit(clusters["row"], clusters["pad"], 1)
print(f"{len(clusters)} clusters on the line pad = {start:.1f} + {slope:.2f} row")
