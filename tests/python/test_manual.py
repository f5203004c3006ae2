import functools
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from manual import PAGES, name_of, prose_of, snippets_of
from support import ROOT, SHARED, command

SNIPPETS = [snippet for page in PAGES for snippet in snippets_of(page)]

# What a page finds in its folder, if it names them.
LINKS = {
    **{name: ROOT / name for name in ("bench", "examples", "tests", "validation")},
    "tpcdigits.root": ROOT / "tests/data/o2/tpcdigits.root",
    "GainMap.root": ROOT / "tests/data/o2/gain_map.root",
    "cms-geometry": SHARED / "lst/geometry",
    "cms-events.root": SHARED / "lst/samples/muons.root",
    "channel-map.csv": SHARED / "tpc/zs/channel_map.csv",
    "alice-tables": SHARED / "tpc/o2",
    "sphenix": SHARED / "tpc/sphenix",
    "geant4-events": SHARED / "lst/geant4",
    "acts-events": SHARED / "silicon/acts",
    "trackml": SHARED / "silicon/trackml",
    "event21001": SHARED / "silicon/trackml-check",
}
TOYS = {
    "digits.parquet|truth.parquet": "tpc simulate --time-bins 200 -o digits.parquet --truth truth.parquet",
    "events.parquet": "lst simulate jets --events 5 -o events.parquet",
    "events.root": "lst simulate jets --events 5 -o events.root",
}
SHRINKING = {
    r"--time-bins \d+": "--time-bins 300",
    r"--events \d+": "--events 2",
    r"--pileup \d+": "--pileup 5",
    r"--steps \d+": "--steps 50",
    r"bench/(tpc|lst)_speed.py": r"\g<0> --rounds 1",
    r"bench/tpc_files.py": r"\g<0> --rounds 1 digits.parquet",
}


def code_of(snippet):
    code = snippet.code
    for pattern, smaller in SHRINKING.items() if "shrunk" in snippet.words else ():
        code = re.sub(pattern, smaller, code)
    return code


def run_in_order(snippets):
    code = "".join(map(code_of, snippets))
    for name, target in LINKS.items():
        if name in code:
            Path(name).symlink_to(target)
    for names, words in TOYS.items():
        if re.search(names, code):
            command(*words.split())
    namespace = {"__name__": "manual"}
    for snippet in snippets:
        print(f"--- {snippet.place}", flush=True)
        if "file" in snippet.words:
            Path(snippet.words["file"]).write_text(snippet.code)
        elif snippet.language == "sh":
            subprocess.run(["bash", "-euo", "pipefail", "-c", code_of(snippet)], check=True)
        else:
            exec(compile(code_of(snippet), snippet.place, "exec"), namespace)


def runs():
    for page in PAGES:
        snippets = [snippet for snippet in snippets_of(page) if snippet.runs_in_its_page]
        if quick := [snippet for snippet in snippets if not snippet.slow]:
            yield pytest.param(quick, id=name_of(page))
        if quick != snippets:
            yield pytest.param(snippets, id=f"{name_of(page)}-whole", marks=pytest.mark.slow)


@pytest.mark.parametrize("snippets", list(runs()))
def test_a_page_runs_from_top_to_bottom(snippets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    possible = [snippet for snippet in snippets if SHARED.is_dir() or "shared" not in snippet.words]
    run_in_order(possible)
    if possible != snippets:
        pytest.skip("some snippets need the folder of shared data beside the checkout; the others ran")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_snippet_escapes(page):
    assert re.findall(r"(?<=\n\n) {4}.*|^ *```.*", prose_of(page), re.MULTILINE) == []
    for snippet in snippets_of(page):
        assert set(snippet.words) <= {"slow", "shrunk", "shared", "file", "test", "from"}, snippet.place
        covered_elsewhere = {"test", "from"} & set(snippet.words)
        assert snippet.runs_in_its_page or covered_elsewhere or snippet.language == "text", snippet.place


def having(word):
    return [pytest.param(snippet, id=snippet.place) for snippet in SNIPPETS if word in snippet.words]


@pytest.mark.parametrize("snippet", having("from"))
def test_an_excerpt_stands_in_its_file(snippet):
    def trimmed(text):
        return "".join(f"\n{line.strip()}" for line in text.splitlines() if line.strip()) + "\n"

    rest = trimmed((ROOT / snippet.words["from"]).read_text())
    for run_of_lines in re.split(r"^ *(?://|#) \.\.\.$", snippet.code, flags=re.MULTILINE):
        _, found, rest = rest.partition(trimmed(run_of_lines))
        assert found, run_of_lines
        rest = f"\n{rest}"


@functools.cache
def flags_of(*words):
    return set(re.findall(r"--[\w-]+", command(*words, "--help").stdout))


@pytest.mark.parametrize("snippet", having("test"))
def test_a_snippet_that_cannot_run_here_names_its_test_and_real_flags(snippet):
    path, _, name = snippet.words["test"].partition("::")
    assert re.search(rf"\b{name}\b", (ROOT / path).read_text())
    calls = re.findall(r"\bdriftline ((?:tpc|lst|silicon) .+)", snippet.code.replace("\\\n", " "))
    for words in (shlex.split(call, comments=True) for call in calls):
        assert {word for word in words if word.startswith("--")} <= flags_of(*words[:2])
