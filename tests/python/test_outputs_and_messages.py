"""Nothing is lost, replaced or left unsaid with exit code 0."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import awkward as ak
import numpy as np
import onnx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

import driftline
from driftline import batch, lst, tpc
from support import ROOT, command, refusal

DIGITS = "row,pad,time,charge\n3,20,100,60\n3,21,100,20\n"


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text(DIGITS)
    Path("truth.csv").write_text("row,pad,time,q_max\n3,20,100,60\n")


@pytest.fixture
def events():
    events = lst.simulate(events=3)
    pq.write_table(events, "e.parquet")
    return events


@pytest.mark.parametrize(
    "line",
    ["tpc score truth.csv truth.csv", "tpc settings", "info", "--help", "tpc compare truth.csv truth.csv --json"],
)
def test_a_failed_write_to_standard_output(line):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(["driftline", *line.split()], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("driftline: error: cannot write to standard output")
    assert done.stderr.count("\n") == 1


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lst track e.parquet --dump . -o tracks.parquet", "would overwrite another file"),
        ("tpc cluster d.csv --dump . -o ./peaks.csv.gz", "would overwrite another file"),
        ("tpc cluster d.csv --dump c.csv/stages -o c.csv", "this is the output"),
        ("tpc simulate -o - --truth -", "only one table"),
        ("lst geometry -o m.csv --connections m.csv", "would overwrite another file"),
    ],
)
def test_no_output_replaces_another(line, cause):
    assert cause in refusal(*line.split())
    assert len(list(Path().iterdir())) == 2


@pytest.mark.command_line
def test_an_output_that_is_a_link_is_written_through():
    Path("real.csv").write_text("old")
    Path("link.csv").symlink_to("real.csv")
    command("tpc", "cluster", "d.csv", "-o", "link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("real.csv").read_text().startswith("sector,")


def test_file_names_stay_text():
    names = ["=1+1.csv", os.fsdecode(b"caf\xe9.csv")]
    for name in names:
        Path(name).write_text(DIGITS)
    command("tpc", "cluster", *names, "-o", "a.parquet")
    command("tpc", "cluster", *names, "--set", "time_shift=0.5", "-o", "b.csv")
    assert pq.read_table("a.parquet")["file"].to_pylist() == ["=1+1.csv", r"caf\xe9.csv"]
    command("tpc", "compare", "a.parquet", "b.csv", "-o", "differences.csv", code=1)
    assert Path("differences.csv").read_text().splitlines()[1].startswith('"changed",0,0,"./=1+1.csv"')


@pytest.mark.command_line
def test_another_pad_plane_gives_a_flat_tree():
    Path("rows.csv").write_text("row,pads\n" + "".join(f"{row},40\n" for row in range(5)))
    command("tpc", "cluster", "d.csv", "--geometry", "rows.csv", "-o", "c.root")
    with uproot.open("c.root") as file:
        assert file["table"]["pad"].array().tolist() == [20.25]


def notes(found):
    settings = found.table.schema.metadata[b"driftline.settings"].decode()
    assert tomllib.loads(settings)
    return settings


def test_provenance_follows_the_tpcs_data():
    pads = {"row": [3, 3], "pad": [20, 21]}
    model = onnx.load(ROOT / "models" / "tpc" / "classifier.onnx")
    onnx.save(model, "c.onnx", save_as_external_data=True, location="weights", size_threshold=0)
    choices = [
        {},
        {"geometry": {"row": range(5), "pads": [40] * 5}},
        {"geometry": {"row": range(5), "pads": [41] * 5}},
        *({name: pads | {name: [1.0, value]}} for name in ("gain", "pedestal") for value in (1.1, 1.2)),
    ]
    networks = [{"classifier": "c.onnx", "onnx_runtime": floats} for floats in (False, True)]
    seen = [notes(tpc.cluster("d.csv", **choice)) for choice in choices + networks]
    weights = bytearray(Path("weights").read_bytes())
    weights[0] ^= 1
    Path("weights").write_bytes(weights)
    seen += [notes(tpc.cluster("d.csv", **choice)) for choice in networks]
    assert len(set(seen)) == len(seen)
    assert notes(tpc.cluster("d.csv", gain={"row": [3, 3], "pad": [21, 20], "gain": [1.1, 1.0]})) == seen[3]


def test_provenance_follows_the_trackers_data(events):
    modules = lst.TrackFinder().modules()
    moved = modules.drop_columns("z").append_column("z", [np.asarray(modules["z"]) + np.float32(1e-3)])
    plain, same, *others = (
        notes(lst.track(events, **choice))
        for choice in ({}, {"geometry": modules}, {"geometry": moved}, {"networks": "none"})
    )
    assert plain == same
    assert plain not in others


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("tpc cluster d.csv -o c.csv --axes pad,time", "the axes are idle"),
        ("tpc cluster d.csv -o c.csv --branch-per-sector", "--branch-per-sector is idle"),
        ("tpc cluster d.csv -o c.csv --device 1", "--device is idle"),
        ("tpc score truth.csv truth.csv --backend cuda", "--backend is idle"),
        ("tpc simulate --time-bins 2 --first-orbit 3 -o c.csv", "--first-orbit is idle"),
        ("tpc bench d.csv --seconds 0 --set last_time_bin=50 --set fragment_length=40", "left out 2 digits"),
    ],
)
def test_quiet_hides_no_warning(line, warning):
    assert warning in command(*line.split(), "--quiet").stderr


@pytest.mark.command_line
def test_one_odd_input_does_not_drown_among_the_others():
    digits = tpc.simulate(time_bins=20).digits
    pq.write_table(digits, "good.parquet")
    pq.write_table(digits.drop_columns("charge").append_column("charge", [np.full(len(digits), 4000)]), "odd.parquet")
    (warning,) = command("tpc", "cluster", "odd.parquet", "-o", "c.csv", "-q").stderr.splitlines()
    among_others = command("tpc", "cluster", *["good.parquet"] * 9, "odd.parquet", "-o", "c.csv", "-q").stderr
    assert among_others.splitlines() == [warning.replace("warning: ", "warning: odd.parquet: ")]


def test_options_of_explain_are_idle_without_it(events):
    command("lst", "track", "e.parquet", "-o", "c.csv")
    assert "--min-pt is idle without --explain" in command("lst", "score", "e.parquet", "c.csv", "--min-pt", 2).stderr


@pytest.mark.command_line
def test_a_command_lists_only_what_it_uses():
    assert "--backend" not in command("tpc", "score", "--help").stdout
    assert "--cleaning" not in command("lst", "geometry", "--help").stdout


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("line", "nearest"), [("tpc clsuter d.csv", "cluster"), ("tcp", "tpc"), ("track", "lst track")]
)
def test_an_unknown_command(line, nearest):
    assert refusal(*line.split()).endswith(f"; the nearest is {nearest}\n")


@pytest.mark.parametrize("engine", ["tpc", "lst"])
def test_a_missing_extra_is_one_line(engine, tmp_path, monkeypatch):
    Path("sitecustomize.py").write_text("import sys\nsys.modules['torch'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    message = command(engine, "train", "d.csv", "-o", "networks", code=1).stderr
    assert message == "driftline: error: training needs PyTorch and onnx; run: pip install torch onnx\n"


def test_too_many_seeds_are_refused_at_their_first_branch(events):
    many = pa.ListArray.from_arrays([0, 10_000_001], np.zeros(10_000_001, np.uint8))
    with pytest.raises(driftline.InputError, match="see_algo: 10000001 seeds are over the limit of 10000000"):
        lst.track(events.slice(0, 1).drop_columns("see_algo").append_column("see_algo", many))


def test_an_rntuple_in_python(events):
    with uproot.recreate("e.root") as file:
        file.mkrntuple("trackingNtuple/tree", ak.from_arrow(events))
    found = lst.track(events)
    assert lst.track("e.root").table.equals(found.table)
    assert set(lst.track("e.root", events=2)["event"]) == {2}
    np.testing.assert_equal(lst.score("e.root", found), lst.score(events, found))


@pytest.mark.parametrize("work", ["tpc.cluster(digits)", "finder.track(events)", "finder.track('e.root')"])
def test_python_ends_while_a_daemon_thread_works(work):
    command("lst", "simulate", "-o", "e.root")
    script = f"""
import threading
from driftline import lst, tpc
digits, events, finder = tpc.simulate(time_bins=20).digits, lst.simulate(), lst.TrackFinder()
rounds = threading.Semaphore(0)
def monitor():
    while True:
        {work}
        rounds.release()
threading.Thread(target=monitor, daemon=True).start()
rounds.acquire(), rounds.acquire()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_retrying_one_file_of_a_batch():
    inputs = [Path(name, "d.csv") for name in ("run1", "run2")]
    for path, content in zip(inputs, (DIGITS, "broken"), strict=True):
        path.parent.mkdir()
        path.write_text(content)
    with batch.Local(1).connect(files=1, threads=1) as client:
        assert len(batch.run("tpc", inputs, "out", cluster=client).failures) == 1
        inputs[1].write_text(DIGITS)
        retried = batch.run("tpc", inputs[1:], "out", cluster=client, packed=True)
    assert retried.outputs == [Path("out/run2/d.parquet").resolve()]
    first, second = json.loads(Path("out/summary.json").read_text())["files"]
    assert (first["status"], first["options"], second["status"]) == ("done", [], "done")


def test_a_list_of_inputs_with_a_byte_order_mark():
    Path("list.txt").write_text("d.csv\r\n", encoding="utf-8-sig")
    command("tpc", "batch", "@list.txt", "-o", "out")
    assert Path("out/d.parquet").exists()


@pytest.mark.slow
def test_training_that_validated_on_nothing_says_so():
    from driftline.training.lst import train

    with pytest.warns(UserWarning, match="validated on nothing"):
        train([lst.simulate("pileup", events=2, pileup=10)], "networks", steps=10, report=lambda _: None)
    assert Path("networks/t3_classifier.onnx").exists()
