"""Runs the engines with their built-in geometries and shipped networks, and prints what the test compares."""

import json
from pathlib import Path

# First, so that they choose the C++ runtime.
import numpy  # noqa: F401
import pyarrow.parquet  # noqa: F401

import driftline
from driftline import lst, silicon, tpc

digits, truth = tpc.simulate(time_bins=100, occupancy=0.02)
events = lst.simulate("muons", events=2)
hits = silicon.simulate(pileup=0)
report = {
    "tpc": tpc.score(truth, tpc.cluster(digits, neural=True)),
    "lst": lst.score(events, lst.track(events))["efficiency"],
    "silicon": silicon.score(hits, silicon.track(hits, "builtin"))["score"],
    "version": driftline.__version__,
    "libraries": sorted({line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}),
}
print(json.dumps(report))
