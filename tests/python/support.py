import gzip
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CASES = ROOT / "tests" / "data" / "tpc"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no folder of shared data beside the checkout")


def command(*arguments, code=0):
    done = subprocess.run(["driftline", *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    return done


INFO = command("info").stdout
HAS_GPU = "GPUs: none" not in INFO
GPU_BACKENDS = ["cuda-on-host", "hip" if " hip " in INFO else "cuda"] if HAS_GPU else ["cuda-on-host"]


def refusal(*arguments):
    return command(*arguments, code=2).stderr


def tool(name, *arguments):
    """Runs one of the shared scripts, which have no code in common with the product."""
    return subprocess.check_output([sys.executable, "-B", SHARED / "tools" / name, *map(str, arguments)], text=True)


def text_of(path):
    return gzip.decompress(path.read_bytes()).decode()
