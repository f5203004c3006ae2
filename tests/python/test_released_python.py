"""The Python names of release 0.1.0, with their parameters and keyword options."""

import ast
import dataclasses
import functools
import importlib
import inspect
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import driftline
from driftline import lst, tpc

TESTS = Path(__file__).resolve().parents[1]
TPC = TESTS / "data" / "released" / "tpc"
MODULES = [part.splitlines() for part in (TESTS / "released" / "python_names.txt").read_text().split("\n\n")[1:]]
EXECUTION = {"backend": "cpu", "threads": 1, "instruction_set": "", "device": 0, "device_memory": 1e9}


def require_parameters(function, released):
    old = ast.parse(f"def released({released}: ...").body[0].args
    by_place = [parameter.arg for parameter in old.args]
    by_name = [parameter.arg for parameter in old.kwonlyargs]
    required = [name for name, default in zip(by_name, old.kw_defaults, strict=True) if default is None]
    signature = inspect.signature(function)
    assert list(signature.parameters)[: len(by_place)] == by_place
    signature.bind(*by_place[: len(by_place) - len(old.defaults)], **dict.fromkeys(required))
    signature.bind(*by_place, **dict.fromkeys(by_name))
    signature.bind(**dict.fromkeys([*by_place, *by_name, *(["an_option"] if old.kwarg else [])]))


def require_name(line):
    module, _, rest = line.partition(":")
    path, _, parameters = rest.partition("(")
    *owners, name = path.split(".")
    owner = functools.reduce(getattr, owners, importlib.import_module(module))
    if parameters:
        require_parameters(getattr(owner, name), parameters)
    elif not hasattr(owner, name):
        assert name in [field.name for field in dataclasses.fields(owner)]


@pytest.mark.parametrize(
    "lines",
    [pytest.param(lines, marks=[pytest.mark.slow] * ("training" in lines[0])) for lines in MODULES],
    ids=lambda lines: lines[0].partition(":")[0],
)
def test_names(lines):
    for line in lines:
        try:
            require_name(line)
        except (AssertionError, AttributeError, TypeError) as error:
            pytest.fail(f"{line}: {error}")


def test_errors():
    assert issubclass(driftline.InputError, ValueError)
    assert issubclass(driftline.DeviceError, RuntimeError)
    assert issubclass(driftline.DeviceMemoryError, driftline.DeviceError)


def test_keywords_of_the_tpc(tmp_path):
    (tmp_path / "settings.toml").write_text("q_max_cutoff = 4\n")
    pad = {"sector": [3], "row": [0], "pad": [0]}
    options = {
        **{"geometry": "alice", "preset": "o2-2024", "config": tmp_path / "settings.toml", "channel_map": "stand-in"},
        **{"set": {"cfQTotCutoff": 6}, "gain": pad | {"gain": [1.5]}, "pedestal": pad | {"pedestal": [1.0]}},
        **{name: TPC / "networks" / f"{name}.onnx" for name in ("classifier", "regressor", "pair_regressor")},
        **{"networks": "none", "neural": False, "onnx_runtime": True, "valley_depth": 9, **EXECUTION},
    }
    settings = tpc.ClusterFinder(**options).settings
    assert (settings.edge_rule, settings.q_max_cutoff, settings.q_tot_cutoff, settings.valley_depth) == (-1, 4, 6, 9)
    found = tpc.cluster(TPC / "digits.parquet", axes="", packed=True, labels=False, dump=True, **options)
    assert len(pa.table(found)) == len(found) == len(found["pad_packed"]) == found.summary.clusters > 0
    assert found.stages.keys() >= {"peaks", "peaks_kept", "noisy_pads", "digit_states"}
    inputs, peaks, used = tpc.windows(TPC / "digits.parquet", **options)
    assert (len(inputs), inputs.dtype) == (len(peaks), np.float32)
    assert used


def test_keywords_of_pages_and_the_toy(tmp_path):
    digits, truth = tpc.simulate(geometry="alice", sectors=[1], threads=1, set={"occupancy": 0.01}, time_bins=20)
    tpc.encode(digits, tmp_path / "d.zs", format="link_improved", channel_map="stand-in", first_orbit=3)
    decoded = tpc.decode(tmp_path / "d.zs", channel_map="stand-in", first_orbit=3, triggered=False, skip_bad_pages=True)
    assert len(decoded) == len(digits) > len(truth) > 0


def test_keywords_of_tracking(tmp_path):
    (tmp_path / "settings.toml").write_text("max_chi2 = 5\n")
    options = {
        **{"geometry": "builtin", "config": tmp_path / "settings.toml", "set": lst.Settings(min_pt=0.9)},
        **{"networks": "shipped", "cleaning": "cms-2025", "triplet_seeds": True, **EXECUTION},
    }
    finder = lst.TrackFinder(**options)
    assert (finder.settings.max_chi2, finder.settings.min_pt, finder.settings.cleaning) == (5, 0.9, "cms-2025")
    assert finder.connections().column_names[:2] == ["inner", "outer"]
    events = lst.simulate("muons", geometry="builtin", threads=1, set={"seed": 2}, events=1)
    found = lst.track(events, dump=True, **options)
    assert len(pa.table(found)) == len(found["pt"]) == sum(found.summary.candidates) > 0
    chains = {"seeds", "triplets", "quintuplets", "seeded_triplets", "seeded_quintuplets"}
    assert found.stages.keys() >= {"mini_doublets", "segments", "tracks", *chains}
    for name in ("mini_doublets", "segments", "triplets", "quintuplets", "seeded_chains"):
        assert isinstance(getattr(found.summary.pruned, name), int)
