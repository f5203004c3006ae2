"""Tracking's checks of events against their detector reach the user, from the command and in Python."""

import re
import subprocess
import warnings

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import driftline
from support import SHARED, needs_shared


@pytest.fixture(scope="module")
def events():
    return driftline.lst.simulate("muons", events=12, seed=5, threads=1)


def scaled(events, column, factor):
    rows = events.to_pylist()
    for row in rows:
        row[column] = [value * factor for value in row[column]]
    return pa.Table.from_pylist(rows, schema=events.schema)


def track(events, folder, *options):
    pq.write_table(events, folder / "events.parquet")
    words = ["driftline", "lst", "track", "events.parquet", "-o", "found.parquet", *options]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.command_line
def test_quiet_hides_no_warning(events, tmp_path):
    done = track(scaled(events, "see_q", -1), tmp_path, "--quiet")
    assert done.returncode == 0
    assert re.search("as if the field were about -3[.][789] T", done.stderr)
    assert track(scaled(events, "see_q", -1), tmp_path, "--quiet", "--set", "field=-3.8").stderr == ""


@pytest.mark.command_line
def test_bad_seeds_stop_the_run_or_are_counted(events, tmp_path):
    bad = scaled(events, "see_ptErr", float("nan"))
    done = track(bad, tmp_path)
    assert done.returncode == 2
    assert "event 0: seed" in done.stderr
    assert "see_ptErr" in done.stderr
    done = track(bad, tmp_path, "--skip-bad-seeds")
    assert done.returncode == 0
    assert "seeds bad" in done.stderr


def test_python_warns_wherever_it_tracks(events):
    finder = driftline.lst.TrackFinder(field=2)
    for call in (finder.track, finder.explain, finder.training_tables):
        with pytest.warns(UserWarning, match="as if the field were about 3[.][789] T") as caught:
            call(events)
        assert caught[0].filename == __file__


def test_the_iterations_may_be_a_list(events):
    renamed = scaled(events, "see_algo", 2)
    with pytest.warns(UserWarning, match="no seed is used"):
        assert driftline.lst.track(renamed).summary.seeds.used == 0
    finder = driftline.lst.TrackFinder(seed_iterations=[8, 44])
    assert finder.settings.seed_iterations == "8,44"
    assert finder.track(renamed).summary.seeds == driftline.lst.track(events).summary.seeds


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("sample", ["electrons", "jets", "muons", "ttbar", "pu200"])
@pytest.mark.parametrize("cleaning", ["default", "cms-2025"])
def test_geant4_events_raise_no_alarm(sample, cleaning):
    finder = driftline.lst.TrackFinder(geometry=SHARED / "lst" / "geometry", cleaning=cleaning)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for entries in (None, "0-1"):
            found = finder.track(SHARED / "lst" / "geant4" / f"{sample}.parquet", entries=entries)
            assert found.summary.checks.hits_off_sensor == 0
