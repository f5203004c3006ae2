import sys

import awkward as ak
import numpy as np
import pytest
import uproot

import driftline
from driftline import lst, tpc
from support import command


@pytest.fixture(scope="module")
def ntuple(tmp_path_factory):
    path = tmp_path_factory.mktemp("ntuple") / "events.root"
    command("lst", "simulate", "muons", "--events", 3, "-o", path)
    with uproot.open(path) as file:
        yield file


@pytest.fixture(scope="module")
def finder():
    return lst.TrackFinder()


@pytest.mark.parametrize(
    "read",
    [
        pytest.param(lambda file: file, id="file"),
        pytest.param(lambda file: file["trackingNtuple/tree"], id="tree"),
        pytest.param(lambda file: file["trackingNtuple/tree"].arrays(), id="awkward"),
        pytest.param(lambda file: file["trackingNtuple/tree"].arrays(how=dict), id="dict"),
        pytest.param(lambda file: file["trackingNtuple/tree"].arrays(library="np"), id="numpy"),
    ],
)
def test_what_uproot_reads_goes_in_as_it_is(read, ntuple, finder):
    simulated = lst.simulate("muons", events=3)
    expected = finder.track(simulated)
    events = read(ntuple)
    assert finder.track(events).table.equals(expected.table)
    assert lst.score(events, expected)["efficiency"] == lst.score(simulated, expected)["efficiency"] > 0.5


def test_selections_and_single_events(ntuple, finder):
    events = ntuple["trackingNtuple/tree"].arrays()
    found = finder.track(events)
    last = found["pt"][found["event"] == 2]
    assert len(last) > 0
    for chosen in (events[2], events[2:], events[[False, False, True]]):
        assert np.array_equal(finder.track(chosen)["pt"], last)


def test_a_tree_of_digits(tmp_path):
    with uproot.recreate(tmp_path / "digits.root") as file:
        file.mktree("digits", dict.fromkeys(("row", "pad", "time", "charge"), "int32"))
        file["digits"].extend({"row": [3], "pad": [20], "time": [100], "charge": [60]})
    with uproot.open(tmp_path / "digits.root") as file:
        tree = file["digits"]
        big_endian = {name: values.astype(">i4") for name, values in tree.arrays(library="np").items()}
        for digits in (tree, big_endian, ak.unzip(tree.arrays(), how=dict)):
            assert tpc.cluster(digits)["q_tot"].tolist() == [60]


def test_bad_files_are_named(finder, tmp_path, monkeypatch):
    uproot.recreate(tmp_path / "empty.root").close()
    (tmp_path / "text.root").write_text("no ROOT file\n" * 100)
    for name, cause in [("empty", "no tree"), ("text", "not a ROOT file"), ("absent", "No such file")]:
        with pytest.raises(driftline.InputError, match=rf"{name}\.root: .*{cause}"):
            finder.track(tmp_path / f"{name}.root")
    monkeypatch.setitem(sys.modules, "uproot", None)
    with pytest.raises(driftline.InputError, match="pip install uproot"):
        finder.track(tmp_path / "empty.root")
