"""Dependencies point one way."""

import re

import pytest

from support import ROOT

BELOW = {
    "core": set(),
    "gpu": {"core"},
    "nn": {"core", "gpu"},
    "tpc": {"core", "gpu", "nn"},
    "lst": {"core", "gpu", "nn"},
    "sim": {"core", "gpu", "nn", "tpc", "lst"},
    "io": {"core", "gpu", "nn", "tpc", "lst", "sim"},
}
# Other people's headers, and the only layers that may include them.
LIBRARIES = {
    r"oneapi/": {"core"},
    r"cuda|cub/": {"gpu"},
    r"arrow/|parquet/|toml\+\+|onnxruntime|T[A-Z]\w+\.h|ROOT/": {"io"},
    r"CLI/|indicators/|nanobind/": set(),
}


def layer_of(header):
    folder, slash, _ = header.removeprefix("driftline/").partition("/")
    return folder if slash else "core"


def includes(files, brackets):
    pattern = re.compile(rf"^#include {brackets[0]}(.+?){brackets[1]}", re.MULTILINE)
    found = [(file, header) for file in files if file.is_file() for header in pattern.findall(file.read_text())]
    assert found
    return found


def files_of(layer):
    public = ROOT / "include" / "driftline"
    return [*(ROOT / "src" / layer).rglob("*"), *(public.glob("*") if layer == "core" else (public / layer).glob("*"))]


def test_every_folder_is_a_layer():
    assert {folder.name for folder in (ROOT / "src").iterdir() if folder.is_dir()} == set(BELOW)


@pytest.mark.parametrize("layer", BELOW)
def test_a_layer_includes_only_those_below(layer):
    allowed = BELOW[layer] | {layer}
    assert [pair for pair in includes(files_of(layer), '""') if layer_of(pair[1]) not in allowed] == []
    forbidden = "|".join(pattern for pattern, layers in LIBRARIES.items() if layer not in layers)
    assert [pair for pair in includes(files_of(layer), "<>") if re.match(forbidden, pair[1])] == []


def test_public_headers_include_no_private_ones():
    public = includes((ROOT / "include").rglob("*"), '""')
    assert [pair for pair in public if not pair[1].startswith("driftline/")] == []
