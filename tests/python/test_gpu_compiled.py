"""The kernels as nvcc has compiled them, in the interpreter of validation/ptx."""

import json
import shutil
import subprocess
import sys

import pytest

from support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")]


def check_ptx(words):
    command = [sys.executable, "-m", "validation.check_ptx", ROOT / ".build" / "release", *words.split(), "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    runs = json.loads(done.stdout.splitlines()[-1])["runs"]
    assert runs
    assert all(run["equal"] and run.get("clusters", run.get("candidates")) > 0 for run in runs.values())
    return runs


@pytest.mark.parametrize("options", ["--race", "--race --chaos 1", "--separate"])
@pytest.mark.parametrize("workloads", ["lst 5 standard cms-2025", "tpc 50 classical neural pages"])
def test_results_are_the_cpus_with_no_race_and_no_stray_access(workloads, options):
    check_ptx(f"{workloads} {options}")


def test_a_callers_streams_pointers_and_current_gpu_are_respected():
    check_ptx("tpc 100 interface lst 1 interface")


def test_an_event_has_a_short_critical_path_and_few_launches():
    event = check_ptx("lst 200")["lst 200 standard forecast"]
    assert event["longest_warps"] <= 330_000
    assert event["launches"] + event["fills"] <= 100 or event["graph_launches"] == 1


def test_a_digit_takes_few_instructions_also_from_pages():
    runs = check_ptx("tpc 4000 classical pages")
    listed, paged = (runs[f"tpc 4000 {kind}"] for kind in ("classical", "pages"))
    assert listed["warp_instructions"] <= 22 * listed["digits"]
    assert paged["warp_instructions"] - listed["warp_instructions"] <= 8 * listed["digits"]
