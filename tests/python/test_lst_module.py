import awkward as ak
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import driftline
from driftline import lst
from support import command


@pytest.fixture(scope="module")
def events():
    return lst.simulate("jets", events=2)


def test_python_gives_the_command_lines_candidates(events, tmp_path):
    command("lst", "simulate", "jets", "--events", 2, "-o", tmp_path / "events.root")
    command("lst", "track", tmp_path / "events.root", "--min-pt", 0.6, "-o", tmp_path / "c.parquet")
    expected = pq.read_table(tmp_path / "c.parquet")
    finder = lst.TrackFinder(min_pt=0.6)
    for source in (events, events.to_pandas(), ak.from_arrow(events), tmp_path / "events.root"):
        assert pa.table(finder.track(source)).equals(expected)


def test_simulated_events_do_not_depend_on_the_threads():
    one, two = (lst.simulate("muons", events=5, threads=threads) for threads in (1, 2))
    assert one.equals(two)
    assert one["event"].to_pylist() == [1, 2, 3, 4, 5]


def test_a_finder_takes_its_tracker_as_a_table(events):
    finder = lst.TrackFinder()
    copy = lst.TrackFinder(finder.modules())
    assert copy.connections().equals(finder.connections())
    assert lst.score(events, copy.track(events))["efficiency"] > 0.8


def test_bad_input_raises(events):
    with pytest.raises(driftline.InputError, match="min_pt"):
        lst.track(events, minpt=0.6)
    with pytest.raises(driftline.InputError, match="ph2_x"):
        lst.track(events.drop_columns("ph2_x"))


def test_trained_networks_reject_fakes(tmp_path):
    command("lst", "simulate", "pileup", "--pileup", 40, "--events", 5, "--seed", 21, "-o", tmp_path / "train.parquet")
    command("lst", "train", tmp_path / "train.parquet", "--steps", 300, "-o", tmp_path / "networks")
    unseen = lst.simulate("pileup", pileup=60, events=2, seed=22)
    plain, trained = (lst.score(unseen, lst.track(unseen, networks=n)) for n in ("none", tmp_path / "networks"))
    assert trained["fake_rate"] < 0.6 * plain["fake_rate"]
    assert trained["efficiency_central_all_collisions"] > plain["efficiency_central_all_collisions"] - 0.02
    estimated = lst.TrackFinder(networks=tmp_path / "networks").material()
    assert estimated.equals(lst.TrackFinder(material=tmp_path / "networks" / "material.csv").material())
    assert set(estimated["layer"].to_pylist()) >= set(range(1, 12))
