import re

import pytest

from manual import PAGES, name_of, prose_of
from support import ROOT

FOLDERS = ("bench", "cli", "cmake", "examples", "include", "models", "python", "src", "tests", "validation")
FILES = [file for folder in FOLDERS for file in sorted((ROOT / folder).rglob("*"))]
MARKDOWN = [*PAGES, *(file for file in FILES if file.suffix == ".md")]
SOURCES = [
    *(ROOT / name for name in ("CMakeLists.txt", "pyproject.toml", "run")),
    *(file for file in FILES if file.suffix in (".cmake", ".cpp", ".cu", ".hpp", ".py", ".pyi", ".sh", ".txt")),
]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(target, anchor):
    return target.exists() and (not anchor or anchor in anchors_of(target))


def links_of(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / target).resolve() if target else page, anchor) for target, anchor in links]


@pytest.mark.parametrize("page", MARKDOWN, ids=name_of)
def test_links_lead_somewhere(page):
    assert [link for link in links_of(page) if not leads_somewhere(*link)] == []


def test_the_readme_links_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links_of(ROOT / "README.md")} == set()


def test_comments_help_and_messages_point_to_pages_that_exist():
    pattern = re.compile(r"(?<![\w/])(docs/[\w/-]+\.md)#?([\w-]*)")
    links = {link for source in SOURCES for link in pattern.findall(source.read_text())}
    assert links
    assert [(target, anchor) for target, anchor in links if not leads_somewhere(ROOT / target, anchor)] == []


def test_the_sources_that_the_manual_names_exist():
    named = re.findall(rf"`((?:{'|'.join(FOLDERS)})/[\w/.]+)`", "".join(map(prose_of, PAGES)))
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
