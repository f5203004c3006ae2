"""validation/ and the product check each other, so neither may lean on the other."""

import ast
import re

import pytest

from support import ROOT
from validation_support import validation

PACKAGE = ROOT / "validation"
COMMANDS = sorted(path.stem for path in PACKAGE.glob("*.py") if '"__main__"' in path.read_text())


def imported_by(folder):
    nodes = [node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


def test_neither_imports_the_other():
    ours, products = imported_by(PACKAGE), imported_by(ROOT / "python")
    assert ("validation" in ours, "driftline" in ours) == (True, False)
    assert ("validation" in products, "driftline" in products) == (False, True)


def test_the_cpp_includes_only_its_own_headers():
    sources = list((PACKAGE / "geant4").glob("*.?pp"))
    includes = [found for path in sources for found in re.findall(r'#include (["<])(.+)[">]', path.read_text())]
    assert {name for mark, name in includes if mark == '"'} == {path.name for path in sources if path.suffix == ".hpp"}
    assert [name for _, name in includes if "driftline" in name] == []


def test_the_readme_lists_every_command():
    listed = re.findall(r"^\| `(\w+)` \|", (PACKAGE / "README.md").read_text(), re.MULTILINE)
    assert sorted(listed) == COMMANDS


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_help(name):
    assert f"usage: python -m validation.{name}" in validation(name, "--help")
