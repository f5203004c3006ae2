"""`driftline silicon`, on the toy."""

import json
import shutil
import tomllib

import awkward
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

from driftline import silicon
from silicon_support import EVENTS, assert_same, hits_of, rows_of_lists
from support import ROOT, command, refusal

pytestmark = pytest.mark.command_line

TRACK = ("silicon", "track", "--geometry", "toy/detectors.csv")


@pytest.fixture(autouse=True)
def _toy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("silicon", "simulate", "-o", "toy", "--events", 2, "--pileup", 3)


def test_the_files_hold_the_toy():
    for event, made in zip(silicon.read_events("toy", "toy/detectors.csv", truth=True), EVENTS, strict=True):
        assert event.hits.equals(made.hits)
        assert event.particles.equals(made.particles)
    assert "files of other events" in refusal("silicon", "simulate", "-o", "toy", "--events", 1)


def test_tracks_and_submission_say_the_same():
    command(*TRACK, "toy", "-o", "tracks.parquet", "--submission", "submission.csv")
    tracks, submission = pd.read_parquet("tracks.parquet"), pd.read_csv("submission.csv")
    assert list(submission) == ["event_id", "hit_id", "track_id"]
    assert list(submission.hit_id) == [hit for event in EVENTS for hit in event["hit_id"]]
    listed = tracks[["event", "hit_ids", "track_id"]].explode("hit_ids")
    assert len(tracks) > 100
    assert sorted(map(tuple, listed.to_numpy())) == sorted(map(tuple, submission.query("track_id > 0").to_numpy()))
    assert list(tracks.ndf) == [2 * len(hits) - 5 for hits in tracks.hit_ids]
    np.testing.assert_allclose(tracks.pt * tracks.qop, tracks.charge * np.sin(tracks.theta), rtol=1e-4)
    for name in ("d0", "z0", "phi", "theta", "qop"):
        np.testing.assert_allclose(tracks[f"{name}_error"] ** 2, tracks[f"cov_{name}_{name}"], rtol=1e-5)


def test_every_format_scores_alike():
    def scores(*results):
        return list(map(json.loads, command("silicon", "score", "toy", *results, "--json").stdout.splitlines()))

    for name in ("t.parquet", "t.csv.gz", "t.root"):
        command(*TRACK, "toy", "-o", name)
    command(*TRACK, "toy", "-o", "t.npy", "--submission", "s.npy")
    parquet, csv, root, submission = scores("t.parquet", "t.csv.gz", "t.root", "s.npy")
    assert parquet == csv == root
    assert submission["score"] == parquet["score"]
    assert parquet["score"]["value"] > 0.5
    assert_same(np.load("t.npy"), pq.read_table("t.parquet"), ["event", "qop"])
    assert "needs --submission" in refusal(*TRACK, "toy", "-o", "t.npy")


def test_root_files_of_hits():
    flat = pd.concat([event.hits.to_pandas() for event in EVENTS])
    types = {field.name: field.type for field in EVENTS[0].hits.schema if field.name != "event_id"}
    rows = rows_of_lists([event.hits for event in EVENTS], [0, 1], types)
    with uproot.recreate("flat.root") as file:
        file.mktree("hits", {name: flat[name].to_numpy() for name in flat})
    with uproot.recreate("rows.root") as file:
        file.mkrntuple("hits", awkward.from_arrow(rows))
    outputs = {command(*TRACK, name, "-o", "-").stdout for name in ("toy", "flat.root", "rows.root")}
    assert len(outputs) == 1


def test_provenance_repeats_the_run(tmp_path):
    command(*TRACK, "toy", "-o", "a.parquet", "--preset", "clean", "--min-pt", 0.7, "--events", 1)
    recorded = pq.read_schema("a.parquet").metadata[b"driftline.settings"].decode()
    assert tomllib.loads(recorded)["min_pt"] == 0.7
    assert all(f"# {name}: " in recorded for name in ("geometry", "events", "track_classifier"))
    (tmp_path / "again.toml").write_text(recorded)
    command(*TRACK, "toy", "-o", "b.parquet", "--config", "again.toml", "--events", 1, "--threads", 1)
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()
    assert set(pd.read_parquet("a.parquet").event) == {1}


def test_no_output_is_partial_or_replaces_a_file_of_the_event(tmp_path):
    for name in ("toy/event000000001-hits.csv", "toy/event000000000-truth.csv", "toy/detectors.csv", "t.csv"):
        assert "would overwrite" in refusal(*TRACK, "toy", "-o", "t.csv", "--submission", name)
    shutil.copytree("toy", "twin")
    assert "second event 0" in refusal(*TRACK, "toy", "twin", "-o", "t.csv", "--submission", "s.csv")
    (tmp_path / "twin" / "event000000001-hits.csv").write_text("x\n")
    assert "twin/event000000001-hits.csv" in refusal(*TRACK, "twin", "-o", "t.csv", "--submission", "s.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["toy", "twin"]


def test_several_inputs_are_named_and_an_empty_one_is_fine():
    hits_of(EVENTS[0])[:0].to_csv("none.csv", index=False)
    command(*TRACK, "none.csv", "toy", "-o", "t.parquet")
    assert set(pq.read_table("t.parquet")["file"].cast(pa.string()).to_pylist()) == {"toy"}
    assert command(*TRACK, "none.csv", "-o", "-").stdout.count("\n") == 1


def test_bad_options():
    assert "--geometry" in refusal("silicon", "track", "toy", "-o", "-")
    assert "nowhere/seed_classifier.onnx: no such file" in refusal(*TRACK, "toy", "-o", "-", "--networks", "nowhere")
    for backend in ("cuda", "cuda-on-host"):
        assert "GPU" in refusal(*TRACK, "toy", "-o", "-", "--backend", backend)


def test_bench():
    words = ("silicon", "bench", "toy", "--geometry", "builtin", "--passes", 1, "--seconds", 0, "--json")
    report = json.loads(command(*words).stdout)
    assert report["items"] == 2
    assert report["stages"]


def test_the_manual_lists_the_settings():
    assert command("silicon", "settings").stdout in (ROOT / "docs" / "silicon-settings.md").read_text()
