"""Train and use a cluster network: python cluster_network.py FOLDER. Needs PyTorch and onnx.

This one is tiny, to be quick. A good one takes ten times the steps, and more digits.
"""

import sys
from pathlib import Path

from driftline import tpc
from driftline.training.tpc import train

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "networks")
geometry = {"row": range(20), "pads": [100] * 20}

# In place of your Monte Carlo: digits, and where each track crossed each row.
known = tpc.simulate(geometry=geometry, occupancy=0.2, time_bins=2000, seed=1)
train([known], folder, geometry=geometry, steps=1000, window_rows=1)

# The files state their own window, so the finder needs no settings.
neural = tpc.ClusterFinder(geometry, networks=folder)
digits, truth = tpc.simulate(geometry=geometry, occupancy=0.2, time_bins=500, seed=2)
for name, finder in {"classical": tpc.ClusterFinder(geometry), "neural": neural}.items():
    score = tpc.score(truth, finder.cluster(digits))
    print(f"{name} on a new frame: efficiency {score['efficiency']:.3f}, fake rate {score['fake_rate']:.3f}")
