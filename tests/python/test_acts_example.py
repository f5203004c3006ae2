"""The track finder within a chain of ACTS, which is installed for this test alone."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import ROOT

VERSION = "48.1.0"


@pytest.fixture
def pyacts():
    """Kept for the next run, if it arrived whole."""
    folder = ROOT / ".build" / f"pyacts-{VERSION}"
    if not folder.is_dir():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as work:
            pending = Path(work, "pyacts")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--only-binary=:all:"]
            subprocess.run([*pip, "--target", pending, f"pyacts=={VERSION}"], check=True)
            pending.rename(folder)
    return folder


@pytest.mark.slow
def test_acts_matches_the_tracks_to_its_particles(pyacts, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(pyacts), prepend=os.pathsep if "PYTHONPATH" in os.environ else None)
    example = ROOT / "examples" / "acts_track_finder.py"
    printed = subprocess.check_output([sys.executable, example], cwd=tmp_path, text=True)
    particles, efficiency, fake_rate = map(float, re.findall(r"\d[\d.]*", printed.splitlines()[-1]))
    assert particles > 2900
    assert efficiency >= 0.98
    assert fake_rate <= 0.01
