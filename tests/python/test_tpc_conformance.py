"""O2's own results, bit for bit."""

import json
import subprocess
import sys

import numpy as np
import pytest

from support import CASES, GPU_BACKENDS, SHARED, command, needs_shared, text_of

pytestmark = pytest.mark.command_line

EVERY_CASE = [*sorted(CASES.iterdir()), pytest.param(SHARED / "tpc" / "cases" / "sphenix_cropped", marks=needs_shared)]
BACKENDS = pytest.mark.parametrize("backend", ["cpu", "reference", *GPU_BACKENDS])


@BACKENDS
@pytest.mark.parametrize("case", EVERY_CASE, ids=lambda case: case.name)
def test_case(case, backend, tmp_path):
    options = ["--preset", "o2-2024", "--packed", "--backend", backend, "--dump", tmp_path, "-o", "-"]
    for flag, name in (("--config", "settings.toml"), ("--gain", "gain.csv.gz")):
        if (case / name).exists():
            options += [flag, case / name]
    clusters = command("tpc", "cluster", case / "digits.csv.gz", *options).stdout
    assert clusters.splitlines() == text_of(case / "clusters.csv.gz").splitlines()
    for name in ("peaks.csv.gz", "peaks_kept.csv.gz", "noisy_pads.csv.gz"):
        if (case / name).exists():
            assert text_of(tmp_path / name).splitlines() == text_of(case / name).splitlines()
    if not (case / "noisy_pads.csv.gz").exists():
        assert text_of(tmp_path / "noisy_pads.csv.gz") == "sector,row,pad\n"


@needs_shared
@BACKENDS
@pytest.mark.parametrize("wedge", range(3))
def test_sphenix_wedge(wedge, backend):
    folder = SHARED / "tpc" / "sphenix"
    options = "--axes pad,time,row --pedestal 74.5 --preset o2-2024 --set disableTPCNoisyPadFilter=true --packed -o -"
    clusters = command("tpc", "cluster", folder / f"wedge{wedge}.npy.gz", *options.split(), "--backend", backend).stdout
    assert clusters.splitlines() == text_of(folder / f"wedge{wedge}_clusters.csv.gz").splitlines()


@needs_shared
def test_built_in_plane_is_the_published_table():
    options = ["tpc", "simulate", "--time-bins", 30, "--occupancy", 0.02, "-o", "-", "--geometry"]
    assert command(*options, "alice").stdout == command(*options, SHARED / "tpc" / "alice_pad_rows.csv").stdout


@needs_shared
@pytest.mark.slow
def test_independent_simulation_and_scorer(tmp_path):
    digits, truth, tuned, plain = (tmp_path / f"{name}.parquet" for name in ("digits", "truth", "tuned", "plain"))
    make = [SHARED / "tools" / "make_tpc_digits.py", digits, "--truth", truth, "--labels", "--sectors", "0", "20"]
    subprocess.run([sys.executable, *make, "--seed=77", "--occupancy=0.15", "--noisy-pads=30"], check=True)
    command("tpc", "cluster", digits, "-o", tuned)
    command("tpc", "cluster", digits, "-o", plain, "--backend", "reference")
    assert tuned.read_bytes() == plain.read_bytes()
    score = [sys.executable, SHARED / "tools" / "score_clusters.py", truth, tuned, "--json"]
    theirs = json.loads(subprocess.check_output(score))
    ours = json.loads(command("tpc", "score", truth, tuned, "--json").stdout)
    np.testing.assert_allclose([ours[name] for name in theirs], list(theirs.values()), rtol=1e-9)
