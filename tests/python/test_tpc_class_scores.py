"""The classifier's score as a column, and class_threshold for classifiers with several outputs."""

import numpy as np
import onnx
import pyarrow.parquet as pq
import pytest
from onnx.reference import ReferenceEvaluator

from driftline import InputError, tpc
from support import GPU_BACKENDS, ROOT, command, refusal

DATA = ROOT / "tests" / "data" / "tpc_neural"
PLANE = {"row": range(6), "pads": [40] * 6}


@pytest.fixture(scope="module")
def digits():
    return tpc.simulate(geometry=PLANE, occupancy=0.2, time_bins=150, seed=5).digits


@pytest.fixture
def softmax(tmp_path):
    model = onnx.load(DATA / "classify3.onnx")
    model.graph.node[-1].output[0] = "log_odds"
    model.graph.node.append(onnx.helper.make_node("Softmax", ["log_odds"], [model.graph.output[0].name], axis=1))
    onnx.save(model, tmp_path / "softmax.onnx")
    return tmp_path / "softmax.onnx"


@pytest.mark.parametrize("backend", ["cpu", "reference", *GPU_BACKENDS])
@pytest.mark.parametrize(
    "networks",
    [{"neural": True}, {"classifier": DATA / "classify3.onnx"}, {"classifier": DATA / "classify1.onnx"}],
    ids=["shipped", "three outputs", "one output"],
)
def test_a_threshold_keeps_the_clusters_whose_score_exceeds_it(digits, networks, backend):
    def find(**options):
        return tpc.cluster(digits, geometry=PLANE, **networks, **options).table

    everything = find(class_threshold=0, class_scores=True, backend=backend)
    assert everything.equals(find(class_threshold=0, class_scores=True))
    counts = []
    for threshold in (0.05, 0.5, 0.95):
        kept = everything.filter(np.asarray(everything["score"]) > threshold).drop(["score"])
        assert find(class_threshold=threshold, backend=backend).equals(kept)
        counts.append(len(kept))
    assert counts[0] >= counts[1] > counts[2] > 0


def test_the_score_is_the_odds_of_the_best_class_against_none(digits, softmax):
    classifier = ReferenceEvaluator(str(softmax))
    (shares,) = classifier.run(None, {classifier.input_names[0]: tpc.windows(digits, geometry=PLANE).inputs})
    best = shares[:, 1:].max(axis=1)
    every_peak = {"geometry": PLANE, "class_threshold": 0, "class_scores": True, "q_tot_cutoff": 0}
    for options in ({"classifier": DATA / "classify3.onnx"}, {"classifier": softmax, "logits": False}):
        scores = np.asarray(tpc.cluster(digits, **every_peak, **options)["score"])
        assert np.abs(scores[:, None] - best / (best + shares[:, 0])).min(axis=1).max() < 1e-3
        summary = tpc.cluster(digits, geometry=PLANE, class_threshold=0.9, **options).summary
        assert summary.rejected_peaks == pytest.approx(np.sum(best <= 9 * shares[:, 0]), abs=1)


def test_misuse_is_named(digits, softmax):
    with pytest.raises(InputError, match="class_scores needs a classifier"):
        tpc.ClusterFinder(class_scores=True)
    with pytest.raises(InputError, match="from 0 to 1 for a classifier with several outputs"):
        tpc.ClusterFinder(classifier=softmax, logits=False, class_threshold=2)
    with pytest.warns(UserWarning, match="set logits"):
        tpc.cluster(digits, geometry=PLANE, classifier=softmax, class_threshold=0.55)


@pytest.mark.command_line
def test_the_column_reaches_files(tmp_path):
    source, output = tmp_path / "digits.parquet", tmp_path / "clusters.parquet"
    command("tpc", "simulate", "--time-bins", 1500, "--occupancy", 0.005, "--sectors", "0,1", "-o", source)
    command("tpc", "cluster", source, "--neural", "--class-scores", "--packed", "-o", output)
    expected = tpc.cluster(pq.read_table(source), neural=True, class_scores=True)
    assert pq.read_table(output)["score"].equals(expected.table["score"])
    assert "no place for class_scores" in refusal(
        "tpc", "cluster", source, "--neural", "--class-scores", "-o", tmp_path / "a.root"
    )
    assert not (tmp_path / "a.root").exists()
