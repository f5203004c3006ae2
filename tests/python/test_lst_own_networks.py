"""Folders of tracking networks that are partial, or as PyTorch exports them."""

import pickle
import shutil

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from driftline import InputError, lst
from support import ROOT

SHIPPED = ROOT / "models" / "lst"


@pytest.fixture(scope="module")
def events():
    return lst.simulate("jets", events=1)


def stages_with(events, networks, **settings):
    return lst.track(events, networks=networks, dump=True, features=True, seeds_first=False, **settings).stages


def inputs_in(table, prefix="input_"):
    return np.column_stack([table[name] for name in table.column_names if name.startswith(prefix)])


def notes(events, networks):
    return lst.track(events, networks=networks).table.schema.metadata[b"driftline.settings"].decode()


def save(folder, steps, name="t3_classifier", metadata=None):
    """Each step is an operation, and its constant if it takes one. A tuple puts the constant first."""
    nodes, constants = [], []
    for index, (operation, *given) in enumerate(steps):
        names = [f"v{index}"]
        for constant in given:
            names.insert(0 if isinstance(constant, tuple) else 1, f"c{index}")
            constants.append(numpy_helper.from_array(np.array(constant, np.float32), f"c{index}"))
        nodes.append(helper.make_node(operation, names, [f"v{index + 1}"]))
    ports = [[helper.make_tensor_value_info(f"v{index}", onnx.TensorProto.FLOAT, None)] for index in (0, len(steps))]
    ports[0] = [helper.make_tensor_value_info("v0", onnx.TensorProto.FLOAT, [1, 22])]
    model = helper.make_model(helper.make_graph(nodes, "test", *ports, constants))
    helper.set_model_props(model, metadata or {})
    onnx.save(
        model, folder / f"{name}.onnx", save_as_external_data=True, location=f"{name}.onnx.data", size_threshold=0
    )


def test_what_a_folder_lacks_is_shipped(events, tmp_path):
    shutil.copy(SHIPPED / "t5_classifier.onnx", tmp_path)
    (tmp_path / "notes.txt").touch()
    assert lst.track(events, networks=tmp_path).table.equals(lst.track(events).table, check_metadata=True)
    shutil.copy(ROOT / "tests/data/released/lst/networks/t5_classifier.onnx", tmp_path)
    changed = set(notes(events, tmp_path).splitlines()) - set(notes(events, "shipped").splitlines())
    assert [line.partition(":")[0] for line in changed] == ["# t5_classifier.onnx"]


def test_a_folder_of_all_six_goes_without_the_later_two(events, tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/released/lst/networks", tmp_path / "six")
    assert "# pls_classifier.onnx: none\n# kink_classifier.onnx: none" in notes(events, folder)
    shutil.copy(SHIPPED / "kink_classifier.onnx", folder / "kink_clasifier.onnx")
    with pytest.warns(UserWarning, match=r"kink_clasifier.onnx: .* is it kink_classifier.onnx\?"):
        lst.track(events, networks=folder)


@pytest.mark.parametrize("name", ["t5_clasifier.onnx", "T5_classifier.ONNX", "t5_classifier.onxx", "model.onnx"])
def test_a_misspelt_name_is_refused(name, tmp_path):
    shutil.copy(SHIPPED / "t3_classifier.onnx", tmp_path)
    shutil.copy(SHIPPED / "t5_classifier.onnx", tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: tracking reads no file of this name"):
        lst.TrackFinder(networks=tmp_path)


def test_a_folder_without_networks_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no network"):
        lst.TrackFinder(networks=tmp_path)
    with pytest.raises(InputError, match="absent: no folder"):
        lst.TrackFinder(networks=tmp_path / "absent")


def test_arithmetic_is_folded_and_weights_may_lie_beside(events, tmp_path):
    random = np.random.default_rng(1)
    mean, spread, shift = random.normal(size=22), random.uniform(1, 9, 22), random.normal(size=8)
    first, second = random.normal(size=(22, 8)), random.normal(size=(8, 1))
    steps = [("Sub", mean), ("Div", spread), ("Flatten",), ("MatMul", first), ("Mul", 0.5), ("Relu",), ("Add", shift)]
    save(tmp_path, [*steps, ("MatMul", second), ("Sub", (9.0,)), ("Sigmoid",), ("Squeeze",)])
    finder = lst.TrackFinder(networks=tmp_path, seeds_first=False)
    shutil.rmtree(tmp_path)
    triplets = pickle.loads(pickle.dumps(finder)).track(events, dump=True).stages["triplets"]
    logits = 9 - (np.maximum((inputs_in(triplets) - mean) / spread @ first / 2, 0) + shift) @ second
    assert len(triplets) > 100
    assert np.asarray(triplets["score"]) == pytest.approx(logits[:, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("ending", "point", "logit"), [([], None, 0), ([], -1, -1), ([("Sigmoid",)], 0.2, np.log(0.25))]
)
def test_working_points_are_in_the_units_of_the_output(events, tmp_path, ending, point, logit):
    metadata = point and {"working_points": f"{point} " * 10}
    save(tmp_path, [("MatMul", -np.eye(22, 1)), ("Add", 0.5), *ending], metadata=metadata)
    assert stages_with(events, tmp_path)["triplets"]["score"].to_numpy().min() == pytest.approx(
        logit + 0.05, abs=0.0501
    )


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([("MatMul", np.ones((22, 4))), ("Tanh",), ("MatMul", np.ones((4, 1)))], "node 1, 'Tanh': only linear layers"),
        ([("Div", 0.0), ("MatMul", np.ones((22, 1)))], "not finite"),
        ([("Div", (1.0,)), ("MatMul", np.ones((22, 1)))], "not one chain"),
        ([("Sub", np.ones(11)), ("MatMul", np.ones((22, 1)))], "not a row of 22 values"),
        ([("MatMul", np.ones((22, 2))), ("Gather", 0)], "'Gather': only linear layers"),
        ([("MatMul", np.ones((22, 1))), ("Sigmoid",), ("Mul", 2.0)], "nothing can follow a Sigmoid"),
        ([("MatMul", np.ones((22, 1))), ("Sigmoid",)], "must lie between 0 and 1, not at -1"),
    ],
)
def test_what_does_not_fold_is_refused(tmp_path, steps, words):
    save(tmp_path, steps, metadata={"working_points": "-1 " * 10})
    with pytest.raises(InputError, match=f"t3_classifier.onnx: .*{words}"):
        lst.TrackFinder(networks=tmp_path)


def test_lost_weights_are_named(tmp_path):
    save(tmp_path, [("MatMul", np.ones((22, 1)))])
    (tmp_path / "t3_classifier.onnx.data").unlink()
    with pytest.raises(InputError, match=r"t3_classifier\.onnx\.data"):
        lst.TrackFinder(networks=tmp_path)


def exported(path, sample, outputs, ending, shape, **options):
    """Exports an untrained model of the usual parts, and returns its outputs for `sample` before the `ending`."""
    import torch
    from torch import nn

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("mean", inputs.mean(0))
            self.spread = inputs.std(0) + 1
            norm = nn.BatchNorm1d if shape else nn.Identity
            first = [nn.Linear(len(self.mean), 32), norm(32), nn.ReLU(), nn.Dropout(0.1)]
            self.layers = nn.Sequential(
                *first, nn.Linear(32, 32, bias=False), nn.LeakyReLU(), norm(32), nn.Linear(32, outputs)
            )

        def plain(self, values):
            return self.layers((values - self.mean) / self.spread) + 1

        def forward(self, values):
            return ending(self.plain(values))

    torch.manual_seed(0)
    inputs = torch.from_numpy(sample)
    model = Model()
    model(inputs)  # The normalisations learn from this.
    torch.onnx.export(model.eval(), (torch.zeros(*shape, sample.shape[1]),), path, **options)
    return lambda values: model.plain(torch.from_numpy(values)).detach().numpy()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "stage", "ending", "shape", "options"),
    [
        ("t3_classifier", "triplets", lambda y: y.sigmoid().squeeze(-1), [1], {}),
        ("t5_classifier", "quintuplets", lambda y: y.view(-1), [], {}),
        ("track_classifier", "tracks", lambda y: y[:, 0], [7], {}),
        ("pt3_classifier", "seeded_triplets", lambda y: y.squeeze(1).sigmoid(), [1], {"dynamo": False}),
    ],
)
def test_pytorchs_exports_score_as_in_pytorch(events, tmp_path, name, stage, ending, shape, options):
    sample = inputs_in(stages_with(events, "shipped")[stage])
    model = exported(tmp_path / f"{name}.onnx", sample, 1, ending, shape, **options)
    table = stages_with(events, tmp_path)[stage]
    table = table.filter(np.asarray(table["passed"]) == 1) if stage == "tracks" else table
    assert len(table) > 10
    assert np.asarray(table["score"]) == pytest.approx(model(inputs_in(table))[:, 0], abs=1e-3)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_an_exported_embedding_serves_the_cleaning_and_the_dump(events, tmp_path):
    sample = inputs_in(stages_with(events, "shipped")["seeds"], "embedded_")
    model = exported(tmp_path / "pls_embedding.onnx", sample, 6, lambda y: y, [1])
    with pytest.warns(UserWarning, match="no working_points"), pytest.warns(UserWarning, match="one of the two"):
        seeds = stages_with(events, tmp_path, cleaning="cms-2025")["seeds"]
    assert inputs_in(seeds, "latent_") == pytest.approx(model(inputs_in(seeds, "embedded_")), abs=1e-3)
