"""Networks with LeakyReLU, BatchNorm and a last sigmoid take the fused path, and give what their floats give."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from driftline import instruction_sets, tpc

INPUTS = 346
DIGITS = tpc.simulate(occupancy=0.03, time_bins=200, seed=3)[0]


def save(path, kinds, outputs):
    """A chain of nodes, where a number stands for a layer of that width."""
    random = np.random.default_rng(len(kinds))
    nodes, constants, width = [], [], INPUTS
    for place, kind in enumerate(kinds):
        operation, values, attributes = kind, [], {}
        if isinstance(kind, int):
            operation, values = "Gemm", [random.normal(0, width**-0.5, (width, kind)), random.normal(0.5, 0.3, kind)]
            width = kind
        elif kind == "BatchNormalization":
            values = [random.uniform(low, high, width) for low, high in ((-1, 2), (-0.3, 0.3), (-0.3, 0.3), (0.5, 2))]
        elif isinstance(kind, float):
            operation, attributes = "LeakyRelu", {"alpha": kind}
        names = [f"c{place}_{number}" for number in range(len(values))]
        constants += map(numpy_helper.from_array, map(np.float32, values), names)
        nodes.append(helper.make_node(operation, [f"v{place}", *names], [f"v{place + 1}"], **attributes))
    ports = [("v0", INPUTS), (f"v{len(nodes)}", outputs)]
    source, result = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, size]) for name, size in ports)
    graph = helper.make_graph(nodes, "test", [source], [result], constants)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path


@pytest.mark.parametrize(
    "kinds",
    [
        [20, 0.1, 17, "LeakyRelu", 5],
        ["BatchNormalization", 20, "BatchNormalization", "Relu", 16, 0.3, "BatchNormalization", 5],
        [20, "Relu", 5, "Sigmoid"],
        [5, "Sigmoid"],
    ],
)
def test_the_fused_path_follows_the_floats(kinds, tmp_path):
    options = {"regressor": save(tmp_path / "r.onnx", kinds, 5), "q_tot_cutoff": 0}
    fused = tpc.cluster(DIGITS, **options)
    floats = tpc.cluster(DIGITS, onnx_runtime=True, **options)
    assert "fused path" in repr(fused.summary)
    assert len(fused.table) > 500
    assert len(fused.table) == pytest.approx(len(floats.table), abs=2)
    for name in ("pad", "time", "sigma_pad", "sigma_time", "q_tot"):
        assert np.mean(fused[name]) == pytest.approx(np.mean(floats[name]), rel=2e-3), name

    forms = [{"backend": "reference"}, {"backend": "cuda-on-host"}]
    for form in forms + [{"instruction_set": name} for name in instruction_sets()]:
        assert tpc.cluster(DIGITS, **options, **form).table.equals(fused.table), form


@pytest.mark.parametrize("kinds", [[8, 1.5, 5], [8, "Sigmoid", 5], [5, "Relu", "BatchNormalization"]])
def test_what_does_not_fold_goes_to_onnx_runtime(kinds, tmp_path):
    assert "ONNX Runtime" in repr(tpc.cluster(DIGITS, regressor=save(tmp_path / "r.onnx", kinds, 5)).summary)
