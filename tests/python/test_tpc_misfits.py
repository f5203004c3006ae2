"""Calibrations, settings and networks that do not fit: the right result, or a word on why not."""

import numpy as np
import onnx
import pyarrow as pa
import pytest
from onnx import helper, numpy_helper

from driftline import tpc
from support import CASES, SHARED, command, needs_shared

pytestmark = pytest.mark.filterwarnings("error")

DIGITS = CASES.parent / "tpc_neural" / "digits.csv.gz"
QUIET = {"disable_noisy_pad_filter": True}
PEAKS = {"sector": [0, 35], "row": [10, 10], "pad": [20, 20], "time": [50, 50], "charge": [110.0, 110.0]}
CENTRE, CORNER, SECTOR = 171, 0, 343


def test_a_calibration_without_sector_serves_every_sector():
    pad = {"row": [10], "pad": [20]}
    clusters = tpc.cluster(PEAKS, gain=pad | {"gain": [1.5]}, pedestal=pad | {"pedestal": [70]})
    assert clusters["q_tot"].tolist() == [60, 60]
    assert tpc.cluster(PEAKS, gain=pad | {"sector": [0], "gain": [1.5]})["q_tot"].tolist() == [165, 110]


def test_a_gain_in_per_cent_is_clamped_with_a_warning():
    with pytest.warns(UserWarning, match="clamped 1 gain to the range 0 to 2"):
        assert tpc.cluster(PEAKS, gain={"row": [10], "pad": [20], "gain": [100]})["q_tot"].tolist() == [220, 220]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("d.csv", "--set first_orbit=5 --skip-bad-pages", "settings first_orbit, skip_bad_pages are idle"),
        ("d.csv", "--channel-map stand-in", "the channel map is idle"),
        ("d.csv", "--axes pad,time", "the axes are idle"),
        ("d.csv", "--set nnClassThreshold=0.9", "setting class_threshold is idle"),
        ("d.zs", "--channel-map stand-in", "the channel map is idle"),
        ("empty.zs", "", "holds no page"),
    ],
)
def test_idle_options_are_named_even_when_quiet(source, options, words, tmp_path):
    (tmp_path / "d.csv").write_text("row,pad,time,charge\n3,20,100,60\n")
    (tmp_path / "empty.zs").touch()
    tpc.encode(PEAKS, tmp_path / "d.zs", format="row_12bit")
    assert command("tpc", "cluster", tmp_path / source, *options.split(), "-q", "-o", "-").stderr.count(words) == 1


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir()))
def test_the_conformance_cases_raise_no_alarm(case):
    config = CASES / case / "settings.toml"
    clusters = tpc.cluster(CASES / case / "digits.csv.gz", preset="o2-2024", config=config if config.exists() else None)
    assert clusters.summary.warnings() == []


@needs_shared
@pytest.mark.parametrize("wedge", range(7))
def test_the_wedges_of_sphenix_raise_no_alarm(wedge):
    path = SHARED / "tpc" / "sphenix" / f"wedge{wedge}.npy.gz"
    assert tpc.cluster(path, axes="pad,time,row", pedestal=74.5, **QUIET).summary.warnings() == []


def save_network(path, layers, ending=()):
    nodes, constants = [], []
    for number, (weights, biases) in enumerate(layers):
        names = [f"w{number}", f"b{number}"]
        constants += map(numpy_helper.from_array, (np.float32(weights), np.float32(biases)), names)
        nodes += [("Relu", [])] * (number > 0) + [("Gemm", names)]
    nodes += [(operation, []) for operation in ending]
    chain = [helper.make_node(kind, [f"v{i}", *more], [f"v{i + 1}"]) for i, (kind, more) in enumerate(nodes)]
    ports = [("v0", 346), (f"v{len(chain)}", len(layers[-1][1]))]
    source, result = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, size]) for name, size in ports)
    graph = helper.make_graph(chain, "test", [source], [result], constants)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path


@pytest.mark.parametrize("ending", [["Sigmoid"], ["Sigmoid", "Identity"]])
def test_a_classifier_that_ends_in_a_sigmoid(ending, tmp_path):
    path = save_network(tmp_path / "c.onnx", [(np.zeros((346, 1)), [-5])], ending)
    with pytest.warns(UserWarning, match="ends in a sigmoid.* set logits"):
        tpc.cluster(PEAKS, classifier=path)
    assert tpc.cluster(PEAKS, classifier=path, logits=False).summary.rejected_peaks == 2


def standardising(path, cell, mean, spread):
    """A regressor with the standardisation of one input folded into its first layer."""
    random = np.random.default_rng(1)
    first, biases = random.normal(0, 0.05, (346, 32)), random.normal(0, 0.1, 32)
    first[cell] /= spread
    last = random.normal(0, 0.2, (32, 5))
    return save_network(path, [(first, biases - mean * first[cell]), (last, [0, 0, 1, 1, 3])])


def test_a_large_weight_on_the_centre_is_folded_into_the_bias(tmp_path):
    path = standardising(tmp_path / "r.onnx", CENTRE, mean=1, spread=1e-4)
    fused, floats = (tpc.cluster(DIGITS, regressor=path, onnx_runtime=forced, **QUIET) for forced in (False, True))
    assert fused.summary.networks == "fused path: regressor"
    for name in ("pad", "time"):
        assert np.abs(np.sort(fused[name]) - np.sort(floats[name])).max() <= 1 / 64


@pytest.mark.parametrize(("cell", "mean"), [(CORNER, 0), (CORNER, -1), (SECTOR, 5 / 36)])
def test_what_integers_cannot_follow_goes_to_onnx_runtime(cell, mean, tmp_path):
    path = standardising(tmp_path / "r.onnx", cell, mean, spread=1e-8)
    with pytest.warns(UserWarning, match="16-bit integers cannot follow .* ONNX Runtime"):
        handed_over = tpc.cluster(DIGITS, regressor=path, **QUIET)
    assert pa.table(handed_over).equals(pa.table(tpc.cluster(DIGITS, regressor=path, onnx_runtime=True, **QUIET)))
