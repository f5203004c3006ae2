"""Candidates gain their particles and flags, while tracking or afterwards."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from driftline import InputError, compare, lst
from lst_truth_support import flags_of
from support import command, refusal

FLAGS = ["particle", "fake", "duplicate"]


@pytest.fixture(scope="module")
def events():
    return lst.simulate("jets", events=3)


@pytest.fixture(scope="module")
def found(events):
    return lst.track(events).table


@pytest.fixture
def files(events, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(events, "events.parquet")


def test_tracking_with_truth_only_adds_the_flags(events, found):
    flagged = lst.track(events, truth=True).table
    assert flagged.drop_columns(FLAGS).equals(found)
    assert flagged.select(FLAGS).to_pydict() == flags_of(events, found)
    assert lst.match(events, found).equals(flagged, check_metadata=True)


def test_fakes_and_duplicates_are_flagged_in_any_order_of_rows(events, found):
    rows = found.select(["event", "type", "seed", "hits", "pt", "eta", "phi"]).to_pylist()
    first, second = (rows[index] for index in (0, 1))
    mixed = first | {"hits": first["hits"][:5] + second["hits"][5:]}
    table = pa.Table.from_pylist([*reversed(rows), first, mixed])
    flags = lst.match(events, table).select(FLAGS).to_pydict()
    assert flags == flags_of(events, table)
    assert (flags["duplicate"][-2], flags["fake"][-1]) == (1, 1)


def test_a_true_seed_of_three_hits_is_no_fake(events):
    flagged = lst.track(events, truth=True, triplet_seeds=True).table
    assert flagged.select(FLAGS).to_pydict() == flags_of(events, flagged)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(("stored", "output"), [("c.parquet", "m.csv"), ("c.csv", "m.root"), ("c.root", "m.parquet")])
def test_the_command_keeps_every_column_between_formats(events, found, stored, output):
    command("lst", "track", "events.parquet", "-o", stored)
    command("lst", "match", "events.parquet", stored, "-o", output)
    again = lst.match(events, output)
    assert again.column_names == [*found.column_names, *FLAGS]
    assert again.cast(lst.match(events, found).schema, safe=False).equals(lst.match(events, found))


@pytest.mark.usefixtures("files")
def test_a_users_own_columns_and_the_settings_stay(found):
    own = found.append_column("note", pa.array(["a, b"] * len(found))).append_column("hard", pc.greater(found["pt"], 5))
    pq.write_table(own.append_column("Fake", found["pt"]), "c.parquet")
    command("lst", "match", "events.parquet", "c.parquet", "--events", 1, "-o", "m.parquet")
    matched = pq.read_table("m.parquet")
    assert matched.drop_columns(FLAGS).equals(own.filter(pc.equal(own["event"], 1)))
    assert matched.schema.metadata[b"driftline.settings"].startswith(found.schema.metadata[b"driftline.settings"])
    command("lst", "match", "events.parquet", "c.parquet", "-o", "m.csv")
    assert pyarrow.csv.read_csv("m.csv")["note"].equals(own["note"])
    pq.write_table(found.append_column("pulls", pa.array([[0.5]] * len(found))), "c.parquet")
    assert "cannot hold the column pulls" in refusal("lst", "match", "events.parquet", "c.parquet", "-o", "m.root")


@pytest.mark.usefixtures("files")
def test_what_cannot_be_matched_is_refused(events, found):
    pq.write_table(found, "c.parquet")
    pq.write_table(events.drop_columns("ph2_simHitIdx"), "data.parquet")
    assert "ph2_simHitIdx" in refusal("lst", "track", "data.parquet", "--truth", "-o", "m.parquet")
    assert "would overwrite" in refusal("lst", "match", "events.parquet", "c.parquet", "-o", "c.parquet")
    row = found.slice(0, 1).to_pylist()[0]
    for change, words in (({"hits": [10**6]}, "event 0: a candidate has hit 1000000"), ({"seed": -2}, "has seed -2")):
        with pytest.raises(InputError, match=words):
            lst.match(events, pa.Table.from_pylist([row | change]))


def test_candidates_of_other_events_give_a_warning(found):
    with pytest.warns(UserWarning, match="were they found in these events"):
        lst.match(lst.simulate("pileup", events=3, pileup=40), found)


def test_compare_pairs_seeds_by_their_hits(events, found):
    backwards = {
        name: [own[::-1] for own in events[name].to_pylist()] for name in events.column_names if "see_" in name
    }
    reordered = lst.track({name: events[name] for name in events.column_names} | backwards).table
    assert not reordered["seed"].equals(found["seed"])
    assert compare.candidates(found, reordered).agrees()
    assert not compare.candidates(found, reordered.drop_columns("seed_hits")).agrees()

    seed = {"event": 0, "type": "pLS", "seed": 1, "hits": [], "pt": 2.0, "eta": 0.5, "phi": 1.0}
    a, similar, other = (
        pa.Table.from_pylist([seed | {"seed_hits": hits}]) for hits in ([1, 2, 3, 4], [1, 2, 3, 9], [1, 2, 8, 9])
    )
    assert compare.candidates(a, similar).differences["columns"].to_pylist() == ["seed"]
    assert compare.candidates(a, other).only_a == 1
