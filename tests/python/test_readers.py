"""Ordinary files that must be read, and wrong ones that must be named for what they are."""

import gzip
import io
import os

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

import driftline
from support import command, refusal

CSV = "row,pad,time,charge\n1,20,100,60.75\n1,21,100,20.25\n"
COLUMNS = {"row": [1, 1], "pad": [20, 21], "time": [100, 100], "charge": [60.75, 20.25]}
CLUSTER = "0,1,20.25,100,0.4375,0,60,81,8"


@pytest.fixture(autouse=True)
def digits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text(CSV)


def clusters_in(name):
    return command("tpc", "cluster", name, "-o", "-").stdout.splitlines()[1:]


def write_rntuple(name, table, columns):
    with uproot.recreate(name) as file:
        file.mkrntuple(table, {column: ak.Array(values) for column, values in columns.items()})


@pytest.mark.parametrize(
    ("labels", "text"), [([[], [5]], "5"), (np.array([[4, 5], [5, 6]]), "4 5 6"), (["4", "6"], "4 6")]
)
def test_a_table_in_an_rntuple(labels, text):
    write_rntuple("d.root", "digits", COLUMNS | {"labels": labels})
    assert clusters_in("d.root") == [f"{CLUSTER},{text}"]


def test_a_null_in_an_rntuple_is_not_a_number():
    write_rntuple("d.root", "digits", COLUMNS | {"charge": [60.75, None]})
    assert "digit 1: the charge is missing" in refusal("tpc", "cluster", "d.root", "-o", "-")


def test_events_in_an_rntuple():
    events = pa.table(driftline.lst.simulate("muons", events=4))
    pq.write_table(events, "e.parquet")
    write_rntuple("e.root", "trackingNtuple/tree", events.to_pydict())
    found, expected = (command("lst", "track", name, "-o", "-").stdout for name in ("e.root", "e.parquet"))
    assert found == expected
    assert found.count("pT5") > 20


def test_a_lost_disk_sector_is_called_damage(tmp_path):
    command("lst", "simulate", "--events", 4, "-o", "e.root")
    with uproot.open("e.root") as file:
        start = file["trackingNtuple/tree/ph2_x"].member("fBasketSeek")[0] + 200
    content = bytearray((tmp_path / "e.root").read_bytes())
    content[start : start + 512] = bytes(512)
    (tmp_path / "e.root").write_bytes(content)
    assert "e.root: event 0: ph2_x: the file is damaged" in refusal("lst", "track", "e.root", "-o", "-")
    with pytest.raises(driftline.InputError, match=r"e\.root: the file is damaged"):
        driftline.lst.track("e.root")


def test_tabs_are_read_and_written(tmp_path):
    (tmp_path / "d.tsv").write_text(CSV.replace(",", "\t"))
    command("tpc", "cluster", "d.tsv", "-o", "c.tsv.gz")
    assert gzip.decompress((tmp_path / "c.tsv.gz").read_bytes()).decode().splitlines()[1] == CLUSTER.replace(",", "\t")


def saved(save, value):
    save(stream := io.BytesIO(), value)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("d.csv", gzip.compress(CSV.encode()), "its content is gzip"),
        ("d.zs", gzip.compress(bytes(8192)), "its content is gzip"),
        ("d.csv.gz", CSV.encode(), "no gzip file"),
        ("d.zs.gz", b"", "the file is empty"),
        ("d.root", saved(lambda stream, table: pq.write_table(table, stream), pa.table(COLUMNS)), "is Parquet"),
        ("d.npy", saved(np.savez, np.ones(3)), "a zip archive"),
        (
            "d.npy",
            saved(np.save, np.rec.fromarrays([["7", "7"], *COLUMNS.values()], names=["sector", *COLUMNS])),
            "sector",
        ),
        ("d.csv", b"row,pad,time,charge,labels\n1,1,1,9,4\n,,,,5\n", "digit 1: the row is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_named_for_what_it_is(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal("tpc", "cluster", name, "-o", "-")


def test_a_null_among_labels():
    with pytest.raises(driftline.InputError, match="digit 1: one of its labels is missing"):
        driftline.tpc.cluster(pa.table(COLUMNS | {"labels": [[1], [2, None]]}))


@pytest.mark.parametrize("name", ["c.root", "c.parquet", "c.csv"])
def test_clusters_are_not_digits(name):
    command("tpc", "cluster", "d.csv", "-o", name)
    assert f"{name}: these are clusters" in refusal("tpc", "cluster", name, "-o", "-")


def test_the_lengths_of_a_pad_plane(tmp_path):
    (tmp_path / "rows.csv").write_text("row,pads,x,Pad Width\n0,66,85,0.4\n")
    assert command("tpc", "geometry", "--geometry", "rows.csv", "-o", "-").stdout.splitlines()[1] == "0,66,0,0,85,0.4,0"
    (tmp_path / "rows.csv").write_text("row,pads,x\n0,66,nan\n")
    assert "entry 0: the x is nan" in refusal("tpc", "geometry", "--geometry", "rows.csv", "-o", "-")


def test_output_goes_through_a_link_and_never_replaces_a_pipe(tmp_path):
    (tmp_path / "link.csv").symlink_to("target")
    for _ in ("dangling", "leading to a file"):
        command("tpc", "cluster", "d.csv", "-o", "link.csv")
        assert (tmp_path / "link.csv").is_symlink()
        assert CLUSTER in (tmp_path / "target").read_text()
    os.mkfifo("pipe.csv")
    assert "a pipe" in refusal("tpc", "cluster", "d.csv", "-o", "pipe.csv")


def test_too_many_seeds_are_refused_at_their_first_branch():
    events = pa.table(driftline.lst.simulate("muons", events=1))
    seeds = pa.ListArray.from_arrays([0, 10_000_001], np.zeros(10_000_001, np.int8))
    pq.write_table(events.drop_columns("see_algo").append_column("see_algo", seeds), "e.parquet")
    assert "10000001 seeds are over the limit of 10000000" in refusal("lst", "track", "e.parquet", "-o", "-")


def test_limits_come_before_the_data(tmp_path):
    """Each file would be refused for another fault, once it was loaded."""
    pq.write_table(pa.table({"row": np.zeros(4097)}), "rows.parquet")
    assert "4097 pad rows are over the limit" in refusal("tpc", "geometry", "--geometry", "rows.parquet", "-o", "-")
    (tmp_path / "d.npy").write_bytes(saved(np.save, np.zeros((9000, 1000), np.uint8))[:-1])
    assert "the pad axis has 9000 entries" in refusal("tpc", "cluster", "d.npy", "--axes", "pad,time", "-o", "-")
