"""On 64-bit Arm, under emulation, the engines give the bytes that they give here."""

import platform
import shutil
import subprocess

import pytest

from support import CASES, ROOT, command, text_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="the cross compiler is for x86-64"),
    pytest.mark.skipif(not shutil.which("apt-get"), reason="oneTBB for Arm comes from Debian or Ubuntu"),
]
BUILD = ROOT / ".build" / "arm"


@pytest.fixture(scope="module", autouse=True)
def _built():
    subprocess.run([ROOT / "run", "arm"], check=True)


def on_arm(*words, program="driftline/bin/driftline"):
    return subprocess.check_output([BUILD / "emulate", BUILD / program, *map(str, words)], text=True)


def test_the_kernels_are_neons():
    assert "instruction sets: neon" in on_arm("info").lower()


def test_every_stage_has_its_pinned_hash():
    pinned = (ROOT / "tests" / "released" / "stage_hashes.txt").read_text()
    assert on_arm(program="print_stage_hashes").splitlines() == pinned.splitlines()


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.name)
def test_the_clusters_are_o2s(case):
    options = ["--preset", "o2-2024", "--packed", "-o", "-"]
    for flag, name in (("--config", "settings.toml"), ("--gain", "gain.csv.gz")):
        if (case / name).exists():
            options += [flag, case / name]
    clusters = on_arm("tpc", "cluster", case / "digits.csv.gz", *options)
    assert clusters.splitlines() == text_of(case / "clusters.csv.gz").splitlines()


@pytest.mark.parametrize("backend", ["cpu", "reference"])
@pytest.mark.parametrize(
    ("simulation", "job"),
    [
        ("tpc simulate --occupancy 0.2 --time-bins 30 -o in.parquet", "tpc cluster in.parquet --neural"),
        ("lst simulate displaced --events 3 -o in.parquet", "lst track in.parquet"),
        ("silicon simulate --pileup 10 -o in", "silicon track in --geometry in/detectors.csv"),
    ],
    ids=["tpc", "lst", "silicon"],
)
def test_the_shipped_networks_give_the_same_results(simulation, job, backend, tmp_path, monkeypatch):
    """CSV has all the digits that tell floats apart."""
    monkeypatch.chdir(tmp_path)
    command(*simulation.split())
    expected = command(*job.split(), "-o", "-").stdout.splitlines()
    assert len(expected) > 20
    assert on_arm(*job.split(), "--backend", backend, "--threads", 2, "-o", "-").splitlines() == expected
