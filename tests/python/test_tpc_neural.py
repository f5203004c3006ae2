"""The neural cluster finder on ONNX files."""

import json
import pickle
import shutil

import numpy as np
import onnx
import pyarrow.csv
import pytest
from onnx.reference import ReferenceEvaluator
from scipy.spatial import cKDTree

from driftline import InputError, tpc
from support import ROOT, command, needs_shared, refusal, tool

DATA = ROOT / "tests" / "data" / "tpc_neural"
DIGITS = DATA / "digits.csv.gz"
ROLES = ("classifier", "regressor", "pair_regressor")
NETWORKS = {
    "one": ("classify1", "measure1"),
    "two": ("classify3", "measure1", "measure2"),
    "conv": ("classify_conv", "measure_half"),
}
FIELDS = ("time_packed", "pad_packed", "sigma_time_packed", "sigma_pad_packed", "q_max", "q_tot")


def options_of(case):
    files = {role: DATA / f"{name}.onnx" for role, name in zip(ROLES, NETWORKS[case], strict=False)}
    return {"config": DATA / f"{case}.toml", **files}


def flags_of(case):
    return [word for name, path in options_of(case).items() for word in ("--" + name.replace("_", "-"), path)]


def agreement(found, expected, units):
    """The share of clusters with a partner whose row and flags are the same and whose fields are within `units`."""

    def points(table):
        exact = [100.0 * table[name].to_numpy() for name in ("sector", "row", "flags")]
        return np.column_stack(exact + [table[name].to_numpy() for name in FIELDS])

    distances, _ = cKDTree(points(found)).query(points(expected), p=np.inf)
    return np.sum(distances <= units) / max(len(found), len(expected))


@pytest.mark.command_line
@pytest.mark.parametrize("forced", [False, True], ids=["chosen path", "ONNX Runtime"])
@pytest.mark.parametrize("case", NETWORKS)
def test_case(case, forced, tmp_path):
    output = tmp_path / "clusters.csv"
    done = command("tpc", "cluster", DIGITS, *flags_of(case), *["--onnx-runtime"] * forced, "--packed", "-o", output)
    units, share = (2, 0.99) if case == "conv" else (1, 0.998)
    expected = pyarrow.csv.read_csv(DATA / f"{case}_clusters.csv.gz")
    assert agreement(pyarrow.csv.read_csv(output), expected, units) >= share
    assert ("ONNX Runtime: classifier" if forced or case == "conv" else "fused path: classifier") in done.stderr


@pytest.mark.parametrize("case", ["two", "conv"])
def test_threads_and_batches_change_nothing_in_onnx_runtime(case):
    first, *others = (
        tpc.cluster(DIGITS, **options_of(case), onnx_runtime=True, threads=threads, nnClusterizerBatchedMode=batch)
        for threads, batch in ((1, 1), (2, 1000), (3, 37))
    )
    assert all(other.table.equals(first.table) for other in others)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("dynamo", "half"), [(False, False), (False, True), (True, False)])
def test_what_pytorch_exports_takes_the_fused_path(dynamo, half, tmp_path):
    torch = pytest.importorskip("torch")
    torch.manual_seed(1)
    layers = [torch.nn.Linear(346, 24), torch.nn.ReLU(), torch.nn.Linear(24, 9, bias=False), torch.nn.Linear(9, 5)]
    layers[-1].bias.data[2:] += 2
    kind = torch.float16 if half else torch.float32
    batch = {"dynamic_shapes": [{0: "batch"}]} if dynamo else {"input_names": ["x"], "dynamic_axes": {"x": [0]}}
    path = tmp_path / "regressor.onnx"
    network = torch.nn.Sequential(*layers).to(kind).eval()
    torch.onnx.export(network, (torch.zeros(2, 346, dtype=kind),), path, dynamo=dynamo, **batch)

    fused, floats = (tpc.cluster(DIGITS, regressor=path, packed=True, onnx_runtime=forced) for forced in (False, True))
    assert (fused.summary.networks, floats.summary.networks) == ("fused path: regressor", "ONNX Runtime: regressor")
    assert agreement(fused.table, floats.table, 1 + half) >= (0.99 if half else 0.998)


def test_windows_are_what_the_networks_see():
    windows = tpc.windows(DIGITS, config=DATA / "one.toml")
    assert windows.inputs.shape == (len(windows.peaks), 346)
    assert np.all(windows.inputs[:, 343 // 2] == 1)
    classifier = ReferenceEvaluator(str(DATA / "classify1.onnx"))
    (logits,) = classifier.run(None, {classifier.input_names[0]: windows.inputs})
    rejected = tpc.cluster(DIGITS, **options_of("one")).summary.rejected_peaks
    assert 100 < rejected == pytest.approx(np.sum(logits <= np.log(9)), abs=2)


def test_a_geometry_states_its_chambers():
    digits = {"row": [0, 1], "pad": [2, 2], "time": [0, 0], "charge": [10.0, 20.0]}
    window = {"window_rows": 1, "window_pads": 0, "window_times": 0, "index_data": False}
    for chambers, expected in (([0, 0], [[-1, 1, 2], [0.5, 1, -1]]), ([0, 1], [[-1, 1, -1]] * 2)):
        geometry = {"row": [0, 1], "pads": [5, 5], "chamber": chambers}
        assert tpc.windows(digits, geometry=geometry, **window).inputs.tolist() == expected


@pytest.mark.command_line
def test_non_finite_outputs_are_counted(tmp_path):
    model = onnx.load(DATA / "measure1.onnx")
    model.graph.node[-1].output[0] = "signed"
    model.graph.node.append(onnx.helper.make_node("Sqrt", ["signed"], [model.graph.output[0].name]))
    onnx.save(model, tmp_path / "root.onnx")
    done = command("tpc", "cluster", DIGITS, "--regressor", tmp_path / "root.onnx", "-o", "-")
    assert "a NaN or an infinity" in done.stderr
    assert "nan" not in done.stdout
    assert len(done.stdout.splitlines()) > 100


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            ["--classifier", DATA / "classify_conv.onnx"],
            "classify_conv.onnx: it takes 135 inputs, but the settings give 346",
        ),
        (
            ["--regressor", DATA / "classify3.onnx"],
            "classify3.onnx: it has 3 outputs, but a regressor must have 5 or 7",
        ),
        (["--neural", "--set", "nnClusterizerSizeInputPad=8"], "inputs, but the settings give"),
        (["--neural", "--regressor", DATA / "measure1.onnx"], "not both"),
        (["--networks", DATA], "no folder with a classifier.onnx"),
        (["--networks", DATA, "--neural"], "excludes"),
        (["--classifier", DATA / "one.toml"], "one.toml"),
        (["--classifier", DATA / "absent.onnx"], "absent.onnx"),
    ],
)
def test_a_bad_network_is_refused_before_any_digit_is_read(options, words, tmp_path):
    (tmp_path / "digits.csv").write_text("not digits\n")
    assert words in refusal("tpc", "cluster", tmp_path / "digits.csv", *options, "-o", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_folder_of_networks_may_hold_only_some(tmp_path):
    shipped = ROOT / "models" / "tpc"
    assert tpc.cluster(DIGITS, networks=shipped) == tpc.cluster(DIGITS, neural=True)
    shutil.copy(shipped / "classifier.onnx", tmp_path)
    finder = tpc.ClusterFinder(networks=tmp_path)
    (tmp_path / "classifier.onnx").unlink()
    copy = pickle.loads(pickle.dumps(finder))
    assert copy.cluster(DIGITS) == tpc.cluster(DIGITS, classifier=shipped / "classifier.onnx")
    with pytest.raises(InputError, match="not both"):
        tpc.ClusterFinder(networks=shipped, neural=True)


def test_shipped_networks_beat_the_classical_finder_on_either_path():
    digits, truth = tpc.simulate(seed=7, occupancy=0.25, time_bins=100)
    classical, fused, floats = (
        tpc.score(truth, tpc.cluster(digits, **options).table)
        for options in ({}, {"neural": True}, {"neural": True, "onnx_runtime": True})
    )
    assert fused["efficiency"] > classical["efficiency"] + 0.05
    assert fused["precise"] > classical["precise"] + 0.1
    assert fused["fake_rate"] < 0.05
    for name in ("efficiency", "fake_rate", "precise"):
        assert fused[name] == pytest.approx(floats[name], abs=0.002)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("occupancy", [0.02, 0.1, 0.25])
def test_shipped_networks_on_an_independent_simulation(occupancy, tmp_path):
    digits, truth, clusters = (tmp_path / f"{name}.parquet" for name in ("digits", "truth", "clusters"))
    tool("make_tpc_digits.py", digits, "--truth", truth, "--occupancy", occupancy)
    scores = []
    for options in ([], ["--neural"]):
        command("tpc", "cluster", digits, *options, "-o", clusters)
        scores.append(json.loads(tool("score_clusters.py", truth, clusters, "--json")))
    classical, neural = scores
    assert neural["efficiency"] > max(classical["efficiency"], 0.78)
    assert neural["precise"] > max(classical["precise"], 0.48)
    assert neural["fake_rate"] < 0.03
