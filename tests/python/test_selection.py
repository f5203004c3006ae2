"""--events and --sectors give just those rows of the whole result."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import driftline
from driftline import lst, tpc
from support import ROOT, command, refusal

pytestmark = pytest.mark.command_line

CHOSEN, NUMBERS = "9-,1,4-5,5", [1, 4, 5, 9, 10]


def rows_with(table, column, values):
    return table.filter(pc.field(column).isin(values))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("selection")
    command("lst", "simulate", "--events", 11, "-o", folder / "events.root")
    events = lst.simulate(events=11)
    pq.write_table(events, folder / "events.parquet")
    pq.write_table(events, folder / "groups.parquet", row_group_size=3)
    digits = tpc.simulate(sectors=[0, 1, 3], time_bins=30, occupancy=0.02).digits
    pq.write_table(digits, folder / "digits.parquet", row_group_size=5000)
    pq.write_table(digits.take(np.arange(len(digits))[::-1]), folder / "reversed.parquet")
    tpc.encode(digits, folder / "digits.zs", format="row_12bit")
    return folder


@pytest.fixture(scope="module")
def finder():
    return lst.TrackFinder()


@pytest.mark.parametrize("name", ["events.root", "events.parquet", "groups.parquet"])
def test_chosen_events_keep_their_numbers(name, folder, finder, tmp_path):
    whole = finder.track(folder / "events.parquet", dump=True)
    expected = rows_with(whole.table, "event", NUMBERS)
    assert expected["event"].unique().to_pylist() == NUMBERS
    command("lst", "track", folder / name, "--events", CHOSEN, "--dump", tmp_path, "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").equals(expected)
    assert pq.read_table(tmp_path / "tracks.parquet").equals(rows_with(whole.stages["tracks"], "event", NUMBERS))
    assert b"# events: 1,4-5,9-\n" in pq.read_schema(tmp_path / "c.parquet").metadata[b"driftline.settings"]
    assert finder.track(folder / name, events=CHOSEN).table.equals(expected)


@pytest.mark.parametrize(
    ("chosen", "numbers"),
    [
        (3, [3]),
        (range(2, 4), [2, 3]),
        (slice(9, None), [9, 10]),
        (slice(0, 5, 2), [0, 2, 4]),
        (np.array([7, 2]), [2, 7]),
    ],
)
def test_pythons_ways_to_choose(chosen, numbers, folder, finder):
    events = pq.read_table(folder / "events.parquet")
    assert np.unique(finder.track(events=events, entries=chosen)["event"]).tolist() == numbers


@pytest.mark.parametrize("chosen", [[], -1, [True, False], 1.5, range(0), "", "3-1", "2:5", "1,,2", "-3"])
def test_what_chooses_nothing_is_refused(chosen, folder, finder):
    with pytest.raises(driftline.InputError, match="cho"):
        finder.track(folder / "events.parquet", events=chosen)


@pytest.mark.parametrize("chosen", ["11", "5-11", "11-"])
def test_events_outside_the_file(chosen, folder):
    message = refusal("lst", "track", folder / "events.root", "--events", chosen, "-o", "-")
    assert "events.root: there is no event 11 among 11 events" in message


def test_row_groups_that_are_not_chosen_are_not_read(folder, finder, tmp_path):
    content = bytearray((folder / "groups.parquet").read_bytes())
    footer = pq.read_metadata(folder / "groups.parquet")
    start, end = (footer.row_group(group).column(0).dictionary_page_offset for group in (1, 2))
    content[start:end] = bytes(end - start)
    (tmp_path / "damaged.parquet").write_bytes(content)
    assert finder.track(tmp_path / "damaged.parquet", events="0-2,7-").summary.events == 7
    with pytest.raises(driftline.InputError, match="event 3"):
        finder.track(tmp_path / "damaged.parquet")


def test_a_score_of_some_events(folder, finder):
    events = pq.read_table(folder / "events.parquet")
    found = finder.track(events, events=range(4))
    np.testing.assert_equal(lst.score(events, found, events=range(4)), lst.score(events.slice(0, 4), found))
    with pytest.warns(UserWarning, match="choose the same --events"):
        lst.score(events, found)


@pytest.mark.parametrize("name", ["digits.parquet", "reversed.parquet", "digits.zs"])
def test_chosen_sectors(name, folder, tmp_path):
    whole = tpc.cluster(folder / name, neural=True).table
    expected = rows_with(whole, "sector", [0, 3])
    assert 0 < len(expected) < len(whole)
    command("tpc", "cluster", folder / name, "--neural", "--sectors", "3,0", "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").equals(expected)
    assert tpc.cluster(folder / name, neural=True, sectors=[0, 3]).table.equals(expected)
    assert f"{name}: there is no sector 2; it has 0-1,3" in refusal(
        "tpc", "cluster", folder / name, "--sectors", "1,2", "-o", "-"
    )
    with pytest.warns(UserWarning, match="sectors 0-3 are not all there"):
        tpc.cluster(folder / name, sectors="0-3")
    with pytest.raises(driftline.InputError, match="no event 1 among 1 event"):
        tpc.cluster(folder / name, events=1)


def test_a_sector_of_o2s_file(tmp_path):
    source = ROOT / "tests" / "data" / "o2" / "tpcdigits.root"
    command("tpc", "cluster", source, "-o", tmp_path / "all.parquet")
    whole = pq.read_table(tmp_path / "all.parquet")
    last = pc.max(whole["sector"]).as_py()
    command("tpc", "cluster", source, "--sectors", last, "-o", tmp_path / "one.parquet")
    assert pq.read_table(tmp_path / "one.parquet").equals(rows_with(whole, "sector", [last]))


def test_a_score_of_some_sectors():
    digits, truth = tpc.simulate(sectors=[0, 1], time_bins=30, occupancy=0.02)
    found = pa.table(tpc.cluster(digits, sectors=1))
    assert tpc.score(truth, found, sectors=1) == tpc.score(rows_with(truth, "sector", [1]), found)
    with pytest.warns(UserWarning, match="sector 0 has no cluster"):
        tpc.score(truth, found)
