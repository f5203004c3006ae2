"""Dependencies point one way."""

import re
from pathlib import Path

import pytest

from support import ROOT

# Each may include those on earlier lines, and none on its own line.
ORDER = [{"core"}, {"gpu"}, {"nn"}, {"tracking"}, {"tpc", "lst", "silicon"}, {"truth"}, {"io", "sim"}, {"jobs"}]
BELOW = {layer: set().union(*ORDER[:place]) for place, level in enumerate(ORDER) for layer in sorted(level)}
# Within an engine: what each of these parts may not include.
APART = {"rules": {"cpu", "gpu", "reference", "stages"}, "reference": {"cpu", "gpu", "stages"}}
PUBLIC = ROOT / "include" / "driftline"
# Other people's headers, and the only layers that may include them.
LIBRARIES = {
    r"oneapi/": {"core"},
    r"cuda|cub/|hip/|rocprim/": {"gpu"},
    r"arrow/": {"io", "jobs"},
    r"parquet/|toml\+\+|onnxruntime|T[A-Z]\w+\.h|ROOT/": {"io"},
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


def sources_in(folder):
    return [file for file in folder.rglob("*") if file.suffix in (".cpp", ".hpp", ".cu")]


def only_forwards(file):
    """A header that keeps a released path, and has nothing but includes and aliases."""
    text = file.read_text()
    statement = r"#pragma once|#include .*|//.*|using .*;|namespace [\w:]+ {|}  // namespace.*|"
    return "release 0.1.0" in text and all(re.fullmatch(statement, line) for line in text.splitlines())


FORWARDING = {file for file in PUBLIC.rglob("*.hpp") if only_forwards(file)}


def files_of(layer):
    public = PUBLIC.glob("*") if layer == "core" else (PUBLIC / layer).rglob("*")
    return [file for file in [*(ROOT / "src" / layer).rglob("*"), *public] if file not in FORWARDING]


def parts_of(path):
    """Its folders, and its own name for a part that is a single file."""
    return {*Path(path).parent.parts, Path(path).stem}


def test_every_folder_is_a_layer():
    for root in (ROOT / "src", PUBLIC):
        assert {folder.name for folder in root.iterdir() if folder.is_dir()} <= set(BELOW)


@pytest.mark.parametrize("layer", [layer for layer in BELOW if (ROOT / "src" / layer).is_dir()])
def test_a_layer_includes_only_those_below(layer):
    allowed = BELOW[layer] | {layer}
    assert [pair for pair in includes(files_of(layer), '""') if layer_of(pair[1]) not in allowed] == []
    forbidden = "|".join(pattern for pattern, layers in LIBRARIES.items() if layer not in layers)
    assert [pair for pair in includes(files_of(layer), "<>") if re.match(forbidden, pair[1])] == []


def test_only_the_vendors_headers_use_a_vendors_words():
    compilers = r"__CUDA\w*|__HIP\w*|__NV\w*|__GFX\w*|__AMDGCN\w*|__popcll"
    runtimes = r"\b(cuda|hip)[A-Z]\w+|<(cuda|cub|hip|rocprim)\W|\b(cub|rocprim)::|gpu/vendor/"
    kernels = r"\b__(\w+_sync|syncwarp|activemask|shfl\w*|ballot|launch_bounds__|grid_constant__)\b|amdgcn|warpSize"
    source = ROOT / "src"
    found = {}
    for file in [*sources_in(source), *PUBLIC.rglob("*.hpp")]:
        code = re.sub(r'(?m)//.*|^(#include.*)|"(?:\\.|[^"\\\n])*"', r"\1", file.read_text())
        # These lie below the launcher, and tell the compilers apart for everyone.
        tells_compilers = file in (source / "core" / "scalar_lane.hpp", source / "core" / "expect.hpp")
        if word := re.search("|".join([runtimes, kernels] + [compilers] * (not tells_compilers)), code):
            found[file] = word[0]
    vendors = {source / "gpu" / "vendor.hpp", *(source / "gpu" / "vendor").iterdir()}
    assert {"vendor.hpp", "cuda.hpp", "hip.hpp", "cub.cu", "rocprim.cu"} <= {file.name for file in found}
    assert {file: word for file, word in found.items() if file not in vendors} == {}


def test_public_headers_include_no_private_ones():
    public = includes((ROOT / "include").rglob("*"), '""')
    assert [pair for pair in public if not pair[1].startswith("driftline/")] == []


@pytest.mark.parametrize("part", APART)
@pytest.mark.parametrize("engine", ["tpc", "lst"])
def test_rules_and_references_know_no_back_end(engine, part):
    folder = ROOT / "src" / engine
    files = [file for file in folder.rglob("*") if part in parts_of(file.relative_to(folder))]
    own = [(file, header) for file, header in includes(files, '""') if header.startswith(f"{engine}/")]
    assert [(file, header) for file, header in own if parts_of(header) & APART[part]] == []


def test_only_the_pinned_tests_use_released_paths():
    old = {str(file.relative_to(PUBLIC.parent)) for file in FORWARDING}
    folders = ("bench", "cli", "examples", "include", "python", "src", "tests")
    files = [file for folder in folders for file in sources_in(ROOT / folder) if file not in FORWARDING]
    ours = [file for file in files if ROOT / "tests" / "released" not in file.parents]
    assert old
    assert [pair for pair in includes(ours, ('["<]', '[">]')) if pair[1] in old] == []
