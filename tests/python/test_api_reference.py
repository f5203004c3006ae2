import subprocess

import pytest
import yaml

import driftline
from support import ROOT


@pytest.mark.slow
def test_the_reference_describes_both_languages(tmp_path):
    subprocess.run([ROOT / "run", "docs", tmp_path], check=True)
    finder = (tmp_path / "cpp" / "classdriftline_1_1tpc_1_1ClusterFinder.html").read_text()
    assert "Turns the digits of one time frame into clusters" in finder
    assert "find_packed" in finder
    for name in ("tpc", "lst", "silicon", "batch", "compare", "plots"):
        page = (tmp_path / "python" / "driftline" / name / "index.html").read_text()
        assert [item for item in getattr(driftline, name).__all__ if f'id="driftline.{name}.{item}"' not in page] == []


def test_the_citation_names_this_release():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == driftline.__version__
