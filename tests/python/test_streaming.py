"""The loop from files to results: its order, its errors and its memory."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import driftline
from driftline import _native_stub, lst
from driftline._options import options_of
from support import command, refusal


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def events():
    return lst.simulate(events=200).combine_chunks()


def with_changed(events, name, number, change):
    rows = events[name].to_pylist()
    rows[number] = change(rows[number])
    return events.set_column(events.column_names.index(name), name, pa.array(rows, events[name].type))


@pytest.mark.command_line
def test_the_threads_change_no_byte(events):
    pq.write_table(events, "e.parquet")
    for threads in (1, 2):
        command(
            "lst", "track", "e.parquet", "e.parquet", "--threads", threads, "--dump", threads, "-o", f"{threads}.csv"
        )
    assert Path("1.csv").read_bytes() == Path("2.csv").read_bytes()
    assert [file.read_bytes() for file in sorted(Path("1").iterdir())] == [
        file.read_bytes() for file in sorted(Path("2").iterdir())
    ]


@pytest.mark.command_line
@pytest.mark.parametrize("unreadable", [71, 199])
def test_the_first_bad_event_is_named_and_nothing_is_left(unreadable, events):
    for number in (70, 130):
        events = with_changed(events, "ph2_detId", number, lambda ids: [1, *ids[1:]])
    pq.write_table(with_changed(events, "ph2_x", unreadable, lambda x: x[1:]), "e.parquet")
    assert "e.parquet: event 70: " in refusal("lst", "track", "e.parquet", "--dump", "new/stages", "-o", "c.parquet")
    assert list(Path().iterdir()) == [Path("e.parquet")]


@pytest.mark.command_line
def test_outputs_that_wait_on_disk(events):
    """More than the megabyte that waits in memory."""
    inputs = ["e.parquet"] * 3
    pq.write_table(events, inputs[0])
    for name in ("c.csv", "c.root"):
        command("lst", "track", *inputs, "-o", name)
    assert command("lst", "track", *inputs, "-o", "-").stdout == Path("c.csv").read_text()
    assert driftline.compare.candidates("c.csv", "c.root").same == 3 * len(lst.track(events))
    assert command("lst", "track", *inputs, "absent.parquet", "-o", "-", code=2).stdout == ""


def test_the_networks_inputs_have_names(events):
    finder = lst.TrackFinder()
    stages, training = finder.track(events.slice(0, 2), dump=True).stages, finder.training_tables(events.slice(0, 2))
    for kind, prefix, numbered, count in [
        ("triplets", "input_", "classifier_", 22),
        ("tracks", "input_", "classifier_", 22),
        ("quintuplets", "embedded_", "embedding_", 10),
        ("seeds", "embedded_", "embedding_", 10),
    ]:
        names = [name for name in stages[kind].column_names if name.startswith(prefix)]
        assert sum(name.startswith(numbered) for name in training[kind].column_names) == count
        assert len(names) == count + (10 if kind == "tracks" else 0)  # Those of input_version 2 have names alone.
        for number, name in enumerate(names[:count]):
            assert stages[kind][name] == training[kind][name] == training[kind][f"{numbered}{number}"]
    np.testing.assert_allclose(np.cos(stages["seeds"]["phi"]), stages["seeds"]["embedded_cos_phi"], atol=0.02)


def peak_megabytes(*arguments):
    process = subprocess.Popen(["driftline", *map(str, arguments), "--quiet"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


@pytest.mark.slow
@pytest.mark.parametrize("output", ["c.parquet", "-"])
def test_memory_does_not_follow_the_events(output):
    """Ten times the events hold some 400 MB more of stages."""
    command("lst", "simulate", "pileup", "--pileup", 20, "--events", 20, "-o", "e.parquet")
    few, many = (peak_megabytes("lst", "track", *["e.parquet"] * n, "--dump", "d", "-o", output) for n in (2, 20))
    assert many < few + 60


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("engine", "verb"), [("tpc", "cluster"), ("tpc", "decode"), ("lst", "track"), ("lst", "bench")]
)
def test_the_command_and_python_share_their_options(engine, verb):
    listed = command(engine, verb, "--help").stdout.split()
    flags = [option.flag for option in options_of(engine, verb)]
    assert "--events" in flags
    assert set(flags) <= set(listed)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its spelling follows the version of Python")
def test_the_extensions_stub_is_current():
    assert Path(driftline.__file__).with_name("_native.pyi").read_text() == _native_stub.stub()
