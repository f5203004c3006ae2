"""Command lines that release 0.1.0 took. Together they have its every command and flag."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import driftline

STORED = Path(__file__).resolve().parents[1] / "data" / "released"

ANYWHERE = f"--threads 1 --backend cpu --instruction-set {driftline.instruction_sets()[0]}"
NATIVE = f"{ANYWHERE} --device 0 --device-memory 1GB"
PAGES = "--config empty.toml --set skip_bad_pages=true --channel-map stand-in --skip-bad-pages"
TPC = f"{PAGES} --preset o2-2024 --geometry alice --gain gain.csv --pedestal 0 --threshold 0 --charge-scale 1"
DENSE = "dense.npy --axes pad,time,row --pedestal pedestal.csv"
FILES = (
    "--classifier tpc/networks/classifier.onnx --regressor tpc/networks/regressor.onnx"
    " --pair-regressor tpc/networks/pair_regressor.onnx --onnx-runtime"
)
TRAINED_LST = "--geometry builtin --config empty.toml --set max_chi2=5 --min-pt 0.9"
LST = f"{TRAINED_LST} --cleaning cms-2025 --triplet-seeds --networks lst/networks"
BENCH = "--passes 1 --seconds 0 --json"
PICTURE = "--title T --note N --dpi 30"
PLOTS = "--json --plots made.png --label L --title T --note N"
COMPARE = "--allow 0.1 --json --threads 1"
BATCH = "--format csv --dump made_stages --cluster local --workers 1"

# Whatever is named made... must be there afterwards.
LINES = [
    "--version",
    "--help",
    "-h",
    "info",
    "tpc settings",
    "lst settings",
    f"tpc cluster tpc/link_dense.zs.gz {TPC} {NATIVE} --networks tpc/networks --packed --dump made -q -o made.csv",
    "tpc cluster tpc/digits.parquet --neural --no-labels --branch-per-sector --quiet --output made.root",
    f"tpc cluster tpc/digits.parquet tpc/digits.csv.gz {FILES} --preset default -o -",
    f"tpc cluster {DENSE} --networks none --backend reference -o made.npy",
    f"tpc decode tpc/link_dense.zs.gz {PAGES} {NATIVE} --no-labels -q -o made.csv",
    "tpc decode tpc/clusters.root --quiet --output made.parquet",
    f"tpc bench tpc/link_dense.zs.gz {BENCH} {TPC} {NATIVE} --networks shipped --packed -q",
    f"tpc bench tpc/digits.parquet {BENCH} --neural --no-labels --backend cuda-on-host --quiet",
    f"tpc bench tpc/digits.parquet {BENCH} {FILES}",
    f"tpc bench {DENSE} {BENCH}",
    f"tpc geometry --geometry alice {NATIVE} -q -o made.csv",
    "tpc geometry --quiet --output made.csv",
    f"tpc simulate --time-bins 5 --format link_improved --first-orbit 3 --channel-map stand-in {NATIVE} -q -o made.zs",
    "tpc simulate --time-bins 5 --sectors 1,2 --geometry alice --truth made_truth.csv --quiet --output made.csv",
    "tpc score tpc/truth.parquet tpc/clusters.csv tpc/packed.parquet --json --quiet",
    f"tpc show tpc/link_dense.zs.gz --sector 3 {PICTURE} {TPC} {ANYWHERE} --networks tpc/networks -q -o made.png",
    f"tpc compare tpc/clusters.csv tpc/clusters.parquet {COMPARE} --tolerance pad=1 --relative q_tot=1 --ignore flags"
    " -q -o made.csv",
    f"tpc batch tpc/link_dense.zs.gz {BATCH} {TPC} {NATIVE} --networks tpc/networks --packed --no-labels -q -o made",
    f"lst track lst/muons.root {LST} {NATIVE} --dump made_stages -q -o made.root",
    "lst track lst/muons.parquet lst/displaced.parquet --networks none --cleaning default --quiet --output made.csv",
    f"lst bench lst/muons.parquet {BENCH} {LST} {NATIVE} -q",
    f"lst bench lst/muons.parquet {BENCH} --networks shipped --quiet",
    f"lst geometry {LST} {NATIVE} --connections made_connections.parquet -q -o made.parquet",
    "lst geometry --geometry lst/modules.csv --quiet --output made.csv",
    f"lst simulate displaced --events 1 --geometry builtin {NATIVE} -q -o made.root",
    *(
        f"lst simulate --workload {workload} --events 1 --pileup 0 --quiet --output made.parquet"
        for workload in ("muons", "jets", "pileup", "pile-up", "ttbar", "collisions")
    ),
    f"lst score lst/muons.parquet --explain {LST} --quiet",
    f"lst compare lst/candidates.csv lst/candidates.parquet {COMPARE} --tolerance pt=1 --relative eta=1 --ignore chi2"
    " -q -o made.csv",
]
# Each of these starts Python with Matplotlib, Dask or PyTorch.
SLOW_LINES = [
    f"tpc score tpc/truth.parquet tpc/clusters.csv {PLOTS} --panel efficiency --digits tpc/digits.parquet {NATIVE} -q",
    f"lst score lst/muons.parquet lst/candidates.csv {PLOTS} --panel efficiency_pt --all-collisions {NATIVE} -q",
    f"lst show lst/muons.parquet --event 1 --above-pt 1 {PICTURE} {LST} {ANYWHERE} -q -o made.png",
    f"lst batch lst/muons.parquet {BATCH} {LST} {NATIVE} -q -o made",
    "tpc show tpc/digits.parquet --row 5 --pads 0:20 --times 0:20 --truth tpc/truth.parquet --neural --quiet"
    " --output made.svg",
    f"tpc show tpc/digits.parquet {FILES} -o made.pdf",
    f"tpc show {DENSE} -o made.png",
    "tpc compare tpc/clusters.csv tpc/clusters.parquet --plots made.png --quiet --output made.parquet",
    "tpc batch @inputs.txt --neural --format root --branch-per-sector --quiet --output made",
    f"tpc batch tpc/digits.parquet {FILES} -o made",
    f"tpc batch {DENSE} -o made",
    f"tpc train frame.parquet --truth truth.parquet --hidden 8 8 --steps 10 --fake-cost 1 --seed 1 {TPC} {ANYWHERE}"
    " -q -o made",
    "tpc train frame.npy --axes pad,time,row --truth truth.parquet --steps 10 --quiet --output made",
    "lst show lst/muons.parquet lst/candidates.parquet --quiet --output made.png",
    "lst compare lst/candidates.csv lst/candidates.parquet --plots made.png --quiet --output made.parquet",
    "lst batch lst/muons.parquet --quiet --output made",
    f"lst train {'lst/pileup.parquet ' * 5} --steps 10 --seed 1 {TRAINED_LST} {ANYWHERE} -q -o made",
    f"lst train {'lst/pileup.parquet ' * 5} --steps 10 --quiet --output made",
]


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "work"))
    Path("empty.toml").touch()
    Path("gain.csv").write_text("sector,row,pad,gain\n3,0,0,1.5\n")
    Path("pedestal.csv").write_text("sector,row,pad,pedestal\n0,0,0,1.5\n")
    Path("inputs.txt").write_text("tpc/digits.parquet\n")
    np.save("dense.npy", np.pad(np.full((2, 2, 2), 30, np.uint16), 4))


def run(line):
    return subprocess.run(["driftline", *line.split()], capture_output=True, text=True, check=False)


def store_a_frame_to_train_on():
    Path("rows.csv").write_text("row,pads\n" + "".join(f"{row},60\n" for row in range(20)))
    frame = "--geometry rows.csv --occupancy 0.2 --time-bins 300 --truth truth.parquet -o frame.parquet"
    assert run(f"tpc simulate {frame}").returncode == 0
    digits = pq.read_table("frame.parquet")
    dense = np.zeros((60, 300, 20), np.float32)
    dense[tuple(digits[name].to_numpy() for name in ("pad", "time", "row"))] = digits["charge"]
    np.save("frame.npy", dense)


@pytest.mark.parametrize(
    "line",
    [*LINES, *(pytest.param(line, marks=pytest.mark.slow) for line in SLOW_LINES)],
    ids=lambda line: "-".join(line.split()[:2]),
)
def test_a_command_line(line):
    if line.startswith("tpc train"):
        store_a_frame_to_train_on()
    done = run(line)
    assert done.returncode == 0, done.stderr
    outputs = [Path(word) for word in line.split() if word.startswith("made")]
    assert all(path.exists() for path in outputs)
    assert outputs or done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("given", ["tpc batch tpc/digits.parquet", "lst batch lst/muons.parquet"])
@pytest.mark.parametrize(("farm", "submit"), [("slurm", "sbatch"), ("htcondor", "condor_submit")])
def test_a_batch_reaches_its_farm(given, farm, submit, tmp_path, monkeypatch):
    """A stand-in notes the submission, and refuses it."""
    (tmp_path / submit).write_text(f"#!/bin/sh\ntouch '{tmp_path}/submitted'\nexit 1\n")
    (tmp_path / submit).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("DASK_CONFIG", str(tmp_path / "dask.yaml"))
    (tmp_path / "dask.yaml").write_text(f"jobqueue: {{{farm}: {{scheduler-options: {{host: 127.0.0.1}}}}}}\n")
    done = run(f"{given} -o made --cluster {farm} --workers 1 --memory 1GB")
    assert (tmp_path / "submitted").exists(), done.stderr
