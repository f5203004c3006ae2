"""Each header of release 0.1.0 compiles alone at its path, and declares what it did."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SECTIONS = (ROOT / "tests" / "released" / "headers.txt").read_text().split("\n\n")[1:]
HEADERS = {header: names for header, *names in map(str.split, SECTIONS)}


def compile_with(headers):
    lines = [f"#include <{header}>" for header in headers]
    names = [name for header in headers for name in HEADERS[header]]
    lines += [f"namespace user{number} {{ using driftline::{name}; }}" for number, name in enumerate(names)]
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-I", ROOT / "include", "-xc++", "-"]
    done = subprocess.run(compiler, input="\n".join(lines), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_all_headers_together():
    compile_with(HEADERS)


@pytest.mark.slow
@pytest.mark.parametrize("header", HEADERS)
def test_a_header_alone(header):
    compile_with([header])
