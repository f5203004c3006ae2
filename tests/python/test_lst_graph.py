"""The dumps as a graph, with truth, features and embeddings."""

import numpy as np
import onnx
import pyarrow.parquet as pq
import pytest
from onnx.reference import ReferenceEvaluator

from driftline import lst
from lst_truth_support import particles_of
from support import ROOT, command


@pytest.fixture(scope="module")
def events():
    return lst.simulate("jets", events=2)


@pytest.fixture(scope="module")
def stages(events):
    return lst.track(events, entries=1, dump=True, truth=True, features=True, seeds_first=False).stages


@pytest.fixture(scope="module")
def event(events):
    return events.to_pylist()[1]


def columns(table, *names):
    return np.array([table[name] for name in names])


def test_the_options_only_add_columns(events, stages):
    plain = lst.track(events, entries=1, dump=True, seeds_first=False).stages
    assert plain["mini_doublets"].column_names == ["event", "index", "module", "layer", "anchor", "partner"]
    assert stages.keys() - plain.keys() == {"particles"}
    for name, table in plain.items():
        assert stages[name].select(range(table.num_columns)).equals(table)


def test_every_object_has_its_particle(event, stages):
    pairs = columns(stages["mini_doublets"], "anchor", "partner").T.tolist()
    hits_of = {
        "mini_doublets": lambda row: pairs[row["index"]],
        "segments": lambda row: pairs[row["inner"]] + pairs[row["outer"]],
    }
    assert stages["particles"]["pt"].to_pylist() == event["sim_pt"]
    for name in stages.keys() - {"particles"}:
        rows = stages[name].to_pylist()[:: 1 + len(stages[name]) // 300]
        assert any(row["particle"] >= 0 for row in rows), name
        for row in rows:
            hits = hits_of[name](row) if name in hits_of else row["hits"]
            particle, purity = [*particles_of(event, hits, row.get("seed", -1)), (-1, 0)][0]
            assert (row["particle"], row["purity"]) == (particle, pytest.approx(purity))
            assert row["true_pt"] == (event["sim_pt"][particle] if particle >= 0 else 0)
            if "mini_doublets" in row:
                assert hits == [hit for doublet in row["mini_doublets"] for hit in pairs[doublet]]


def test_the_features_follow_from_the_hits(event, stages):
    nodes, edges = stages["mini_doublets"], stages["segments"]
    hits = columns(event, "ph2_x", "ph2_y", "ph2_z")
    for role in ("anchor", "partner"):
        assert np.array_equal(columns(nodes, f"{role}_x", f"{role}_y", f"{role}_z"), hits[:, nodes[role].to_numpy()])
    x, y, z = hits[:, nodes["anchor"].to_numpy()]
    r = np.hypot(x, y)
    assert columns(nodes, "r", "eta", "phi") == pytest.approx(
        np.array([r, np.arcsinh(z / r), np.arctan2(y, x)]), abs=1e-4
    )

    inner, outer = columns(edges, "inner", "outer")
    length = np.hypot(x[outer] - x[inner], y[outer] - y[inner])
    steps = np.array([own[outer] - own[inner] for own in (x, y, z)])
    assert columns(edges, "length")[0] == pytest.approx(length, rel=1e-3)
    assert columns(edges, "direction_x", "direction_y", "cot") == pytest.approx(steps / length, rel=0.02, abs=1e-3)

    # A positive particle from the beam line turns clockwise.
    soft = (np.asarray(nodes["particle"]) >= 0) & (np.asarray(nodes["true_pt"]) < 1.5)
    soft &= np.asarray(nodes["vertex_radius"]) < 1
    charges = np.array(event["sim_q"])[np.asarray(nodes["particle"])[soft]]
    assert np.mean(np.sign(np.asarray(nodes["bend"])[soft]) == -charges) > 0.9


@pytest.mark.parametrize(("name", "network"), [("quintuplets", "t5_embedding"), ("seeds", "pls_embedding")])
def test_the_latent_columns_are_the_embeddings_outputs(stages, name, network):
    table = stages[name]
    inputs = columns(table, *(column for column in table.column_names if column.startswith("embedded_"))).T
    (outputs,) = ReferenceEvaluator(onnx.load(ROOT / "models" / "lst" / f"{network}.onnx")).run(
        None, {"features": inputs}
    )
    assert pytest.approx(outputs, rel=1e-3, abs=1e-3) == columns(table, *(f"latent_{index}" for index in range(6))).T


def test_the_command_writes_the_same_and_features_need_no_truth(events, stages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(events, "events.parquet")
    track = ["lst", "track", "events.parquet", "--events", 1, "--set", "seeds_first=false", "--features", "-o", "c.csv"]
    command(*track, "--truth", "--dump", "graph")
    for name, table in stages.items():
        assert pq.read_table(f"graph/{name}.parquet").equals(table)
    pq.write_table(events.drop_columns("sim_pt"), "events.parquet")
    command(*track, "--dump", "data")
    assert pq.read_table("data/segments.parquet")["cot"].equals(stages["segments"]["cot"])
    assert "--features is idle without --dump" in command(*track).stderr
