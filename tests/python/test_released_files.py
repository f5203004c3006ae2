"""What release 0.1.0 stored opens whole. Nothing here asks today's tracking to find its candidates again."""

import gzip
import json
import pickle
import shutil
import subprocess
import tomllib
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from driftline import batch, compare, lst, tpc

STORED = Path(__file__).resolve().parents[1] / "data" / "released"
TPC, LST = STORED / "tpc", STORED / "lst"


def output_of(*arguments):
    return subprocess.check_output(["driftline", *map(str, arguments)], text=True)


def holds(table, stored):
    """Later releases may add columns."""
    return len(stored) > 0 and table.select(stored.column_names).equals(stored)


def unpickled(path):
    return pickle.loads(path.read_bytes())


def recorded_settings(path):
    return pq.read_schema(path).metadata[b"driftline.settings"].decode()


@pytest.mark.parametrize("name", ["digits.parquet", "digits.csv.gz"])
def test_digits_give_their_clusters(name):
    assert holds(tpc.cluster(TPC / name).table, pq.read_table(TPC / "clusters.parquet"))
    assert holds(tpc.cluster(TPC / name, packed=True).table, pq.read_table(TPC / "packed.parquet"))


def test_an_array_of_digits():
    assert holds(tpc.cluster(TPC / "digits.npy.gz").table, pq.read_table(TPC / "clusters.parquet").drop("labels"))


@pytest.mark.parametrize("name", ["row_10bit", "row_12bit", "link_improved", "link_dense"])
def test_pages(name):
    decoded = tpc.decode(TPC / f"{name}.zs.gz", channel_map="stand-in", first_orbit=7)
    digits = pq.read_table(TPC / "digits.parquet")
    assert holds(decoded, digits.drop(["charge", "labels"]))
    half_step = 0.5 if name == "row_10bit" else 0  # The toy's charges are quarters, as 12 bits hold them.
    assert decoded["charge"].to_numpy() == pytest.approx(digits["charge"].to_numpy(), rel=0, abs=half_step)


@pytest.mark.parametrize(
    "name", ["clusters.parquet", "clusters.csv", "clusters.npy.gz", "packed.parquet", "packed.csv.gz"]
)
def test_clusters_and_truth(name):
    assert compare.clusters(TPC / name, TPC / "clusters.parquet").same == len(pq.read_table(TPC / "clusters.parquet"))
    stored = json.loads((TPC / "scores.json").read_text())
    for truth in ("truth.parquet", "truth.csv.gz"):
        scores = tpc.score(TPC / truth, TPC / name)
        assert {figure: scores[figure] for figure in stored} == pytest.approx(stored, rel=1e-5)


@pytest.mark.parametrize("name", ["clusters.root", "clusters_by_sector.root"])
def test_native_clusters(name):
    assert (
        output_of("tpc", "decode", TPC / name, "-o", "-")
        == gzip.decompress((TPC / "packed.csv.gz").read_bytes()).decode()
    )


def test_events_give_the_same_candidates_from_either_format():
    from_root, from_parquet = (
        output_of("lst", "track", LST / f"muons.{kind}", "-o", "-") for kind in ("root", "parquet")
    )
    assert from_root == from_parquet
    assert from_root.count("pT5") >= 16  # The muons that scores.json counts.


@pytest.mark.parametrize(("events", "candidates"), [("parquet", "parquet"), ("root", "csv"), ("parquet", "root")])
def test_candidates_and_truth(events, candidates):
    path, table = LST / f"candidates.{candidates}", pq.read_table(LST / "candidates.parquet")
    assert compare.candidates(path, table).same == len(table)
    scores = json.loads(output_of("lst", "score", LST / f"muons.{events}", path, "--json"))
    stored = json.loads((LST / "scores.json").read_text())
    for figure in ("efficiency", "fake_rate_no_cuts", "true_hits_per_matched_track", "candidates_per_event"):
        assert [scores[figure][part] for part in ("value", "n")] == pytest.approx(list(stored[figure].values()))


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_geometries(kind):
    assert holds(tpc.ClusterFinder(TPC / f"pad_rows.{kind}").pad_rows(), pq.read_table(TPC / "pad_rows.parquet"))
    assert holds(lst.TrackFinder(LST / f"modules.{kind}").modules(), pq.read_table(LST / "modules.parquet"))


def test_recorded_settings_and_networks_repeat_the_clusters(tmp_path):
    (tmp_path / "recorded.toml").write_text(recorded_settings(TPC / "neural.parquet"))
    found = tpc.cluster(TPC / "digits.parquet", config=tmp_path / "recorded.toml", networks=TPC / "networks")
    assert holds(found.table, pq.read_table(TPC / "neural.parquet"))


def test_recorded_settings_and_networks_make_a_tracker(tmp_path):
    text = recorded_settings(LST / "candidates.parquet")
    (tmp_path / "recorded.toml").write_text(text)
    finder = lst.TrackFinder(config=tmp_path / "recorded.toml", networks=LST / "networks")
    assert tomllib.loads(text).items() <= dict(finder.settings).items()
    assert lst.score(LST / "muons.parquet", finder.track(LST / "muons.parquet"))["efficiency"] > 0.9


def test_recorded_settings_of_the_simulations():
    assert tpc.SimulationSettings(tomllib.loads(recorded_settings(TPC / "digits.parquet"))).occupancy == 0.004
    assert lst.SimulationSettings(tomllib.loads(recorded_settings(LST / "pileup.parquet"))).pileup == 20


def test_pickles_of_the_tpc():
    found = unpickled(TPC / "finder.pickle").cluster(TPC / "digits.parquet")
    assert holds(found.table, pq.read_table(TPC / "neural.parquet"))
    assert [dict(each) for each in unpickled(TPC / "settings.pickle")] == [{"q_tot_cutoff": 12}, {"occupancy": 0.25}]
    clusters = unpickled(TPC / "clusters.pickle")
    assert holds(clusters.table, pq.read_table(TPC / "clusters.parquet"))
    assert (clusters.summary.clusters, clusters.stages) == (len(clusters), {})


def test_pickles_of_tracking():
    finder = unpickled(LST / "finder.pickle")
    assert holds(finder.modules(), pq.read_table(LST / "modules.parquet"))
    assert finder.settings.min_pt == 0.7
    assert [dict(each) for each in unpickled(LST / "settings.pickle")] == [{"cleaning": "cms-2025"}, {"events": 3}]
    candidates = unpickled(LST / "candidates.pickle")
    assert holds(candidates.table, pq.read_table(LST / "candidates.parquet"))
    assert (sum(candidates.summary.candidates), candidates.summary.events) == (len(candidates), 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "inputs", "options", "difference"),
    [
        ("tpc", ["digits.parquet", "row_12bit.zs.gz"], {"packed": True}, compare.clusters),
        ("lst", ["muons.parquet", "displaced.parquet"], {}, compare.candidates),
    ],
)
def test_a_batch_goes_on_in_its_folder(engine, inputs, options, difference, tmp_path):
    stored = STORED / engine / "batch"
    folder = shutil.copytree(stored, tmp_path / "batch")
    report = batch.run(engine, [STORED / engine / name for name in inputs], folder, **options)
    assert sorted(path.name for path in report.outputs) == sorted(path.name for path in stored.glob("*.parquet"))
    for path in stored.glob("*.parquet"):
        assert difference(path, path).same == len(pq.read_table(path)) > 0
        assert set(pq.read_schema(path).names) <= set(pq.read_schema(folder / path.name).names)
    before, now = (json.loads((place / "summary.json").read_text()) for place in (stored, folder))
    assert before.keys() <= now.keys()
    assert before["files"][0].keys() <= now["files"][0].keys()
