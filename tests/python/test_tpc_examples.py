import re
import subprocess
import sys

import pytest

from support import ROOT


def output_of(example, *arguments):
    return subprocess.check_output([sys.executable, ROOT / "examples" / example, *arguments], text=True)


def test_a_detector_of_your_own():
    assert "16 clusters on the line pad = 20.3 + 2.50 row" in output_of("own_detector.py")


@pytest.mark.slow
def test_a_trained_network_finds_more_than_the_classical_finder(tmp_path):
    efficiency = dict(
        re.findall(r"(\w+) on a new frame: efficiency ([\d.]+)", output_of("cluster_network.py", tmp_path))
    )
    assert float(efficiency["neural"]) > float(efficiency["classical"]) + 0.02
