#!/usr/bin/env bash
# store_files.sh FOLDER: how tests/data/released was made, with release 0.1.0 on PATH and importable, from its checkout.
set -euo pipefail

mkdir -p "$1"/{tpc,lst}/networks
cp models/tpc/*.onnx "$1/tpc/networks"
cp models/lst/*.onnx "$1/lst/networks"

cd "$1/tpc"
frame=(--sectors 3,20 --time-bins 30 --occupancy 0.004 --noisy-pads 2 --seed 11 -q)
driftline tpc simulate --time-bins 40 --occupancy 0.15 --noisy-pads 4 --seed 12 -q -o crowded.parquet
driftline tpc simulate "${frame[@]}" --labels -o digits.parquet --truth truth.parquet
driftline tpc simulate "${frame[@]}" --labels -o digits.csv.gz --truth truth.csv.gz
driftline tpc simulate "${frame[@]}" -o digits.npy.gz
for format in row_10bit row_12bit link_improved link_dense; do
  driftline tpc simulate "${frame[@]}" --format $format --first-orbit 7 --channel-map stand-in -o $format.zs.gz
done
for format in parquet csv root; do driftline tpc cluster digits.parquet -q -o clusters.$format; done
for format in parquet csv.gz; do driftline tpc cluster digits.parquet -q --packed -o packed.$format; done
driftline tpc cluster digits.parquet -q --no-labels -o clusters.npy.gz
driftline tpc cluster digits.parquet -q --branch-per-sector -o clusters_by_sector.root
driftline tpc cluster digits.parquet -q --networks networks --preset o2-2024 --set q_max_cutoff=5 -o neural.parquet
driftline tpc score truth.parquet clusters.parquet --json >scores.json
for format in parquet csv; do driftline tpc geometry -q -o pad_rows.$format; done
driftline tpc batch digits.parquet row_12bit.zs.gz -q --packed -o batch

cd ../lst
driftline lst simulate muons --events 2 --seed 11 -q -o muons.parquet
driftline lst simulate muons --events 2 --seed 11 -q -o muons.root
driftline lst simulate displaced --events 1 --seed 12 -q -o displaced.parquet
driftline lst simulate jets --events 1 --seed 13 -q -o jets.parquet
driftline lst simulate pileup --pileup 20 --events 1 --seed 14 -q -o pileup.parquet
for format in parquet csv root; do driftline lst track muons.parquet -q --min-pt 0.7 -o candidates.$format; done
driftline lst score muons.parquet candidates.parquet --json >scores.json
driftline lst batch muons.parquet displaced.parquet -q -o batch

python - <<'PYTHON'
import pickle
import subprocess
from pathlib import Path

import pyarrow.parquet

from driftline import lst, tpc

some_modules = lst.TrackFinder().modules().take(list(range(0, 13_000, 100)))
pyarrow.parquet.write_table(some_modules, "some.parquet")
for name in ("modules.parquet", "modules.csv"):
    subprocess.run(["driftline", "lst", "geometry", "--geometry", "some.parquet", "-q", "-o", name], check=True)
Path("some.parquet").unlink()

finder = tpc.ClusterFinder("../tpc/pad_rows.csv", networks="../tpc/networks", preset="o2-2024", q_max_cutoff=5)
pickled = {
    "../tpc/finder": finder,
    "../tpc/settings": (tpc.Settings(cfQTotCutoff=12), tpc.SimulationSettings(occupancy=0.25)),
    "../tpc/clusters": tpc.cluster("../tpc/digits.parquet"),
    "finder": lst.TrackFinder("modules.csv", networks="networks", min_pt=0.7),
    "settings": (lst.Settings(cleaning="cms-2025"), lst.SimulationSettings(events=3)),
    "candidates": lst.track("muons.parquet", min_pt=0.7),
}
for name, value in pickled.items():
    Path(f"{name}.pickle").write_bytes(pickle.dumps(value))
PYTHON
