import re
import shlex

import pytest

from support import ROOT, command

PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_command_of_the_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^    driftline (.+)$", (ROOT / "docs" / "getting-started.md").read_text(), re.MULTILINE)
    printed = "".join(command(*shlex.split(line)).stdout for line in lines)
    assert printed.count("fake_rate") >= 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if section:
            headings = re.findall(r"^#+ (.+)$", linked.read_text(), re.MULTILINE)
            assert section in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_sources_that_the_manual_names_exist():
    text = "".join(page.read_text() for page in PAGES)
    named = re.findall(r"`((?:src|include|tests|cli)/[\w/.]+)`", text)
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
