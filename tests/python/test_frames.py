"""No mask, null, frame column or partition is ignored."""

from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import driftline
from driftline import lst, tpc
from support import command, refusal

pytestmark = pytest.mark.command_line


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def blob(pad=20, **constants):
    """Nine digits: one cluster with a q_tot of 160."""
    cells = [(p, t) for t in (-1, 0, 1) for p in (-1, 0, 1)]
    digits = [{"row": 10, "pad": pad + p, "time": 50 + t, "charge": 40 / 2 ** (abs(p) + abs(t))} for p, t in cells]
    return pa.Table.from_pylist([constants | digit for digit in digits])


def clustered(*arguments):
    command("tpc", "cluster", *arguments, "-o", "clusters.parquet")
    return pq.read_table("clusters.parquet").to_pydict()


@pytest.mark.parametrize(("column", "frames"), [("entry", [2, 0, 5]), ("file", ["b.zs", "a.zs", "c.zs"])])
@pytest.mark.parametrize("mixed", [False, True])
def test_each_frame_of_a_table_is_clustered_alone(column, frames, mixed):
    pads = [20, 20, 22]
    digits = pa.concat_tables(blob(pad, **{column: frame}) for pad, frame in zip(pads, frames, strict=True))
    digits = digits.take(np.arange(27).reshape(3, 9).T.ravel()) if mixed else digits
    pq.write_table(digits, "d.parquet")
    pyarrow.csv.write_csv(digits, "d.csv")
    for found in (clustered("d.parquet"), clustered("d.csv"), tpc.cluster(digits).table.to_pydict()):
        assert (found[column], found["pad"], found["q_tot"]) == (frames, pads, [160] * 3)
    if column == "entry":
        assert clustered("d.parquet", "--events", "5")["pad"] == clustered("d.csv", "--events", "5")["pad"] == [22]
    truth = {"row": [10], "pad": [20], "time": [50], "q_max": [40]}
    for use in (
        lambda: tpc.score(truth, tpc.cluster(digits)),
        lambda: tpc.windows(digits),
        lambda: tpc.encode(digits, "d.zs", format="row_10bit"),
        lambda: driftline.plots.tpc_sector(digits),
    ):
        with pytest.raises(driftline.InputError, match=f"by its column {column} it holds several time frames"):
            use()


def test_an_entry_that_only_counts_rows():
    with pytest.warns(UserWarning, match="taken to count rows"):
        assert tpc.cluster(blob().append_column("entry", [range(9)]))["q_tot"].tolist() == [160]


def test_a_frame_without_a_number():
    with pytest.raises(driftline.InputError, match="the column entry has no value in row 8"):
        tpc.cluster(blob().append_column("entry", [[0] * 8 + [None]]))


def test_a_partition_names_its_sector_and_entry():
    pq.write_to_dataset(blob(sector=7, entry=3), "parts", partition_cols=["entry", "sector"])
    (part,) = Path("parts").rglob("*.parquet")
    found = clustered(part)
    assert (found["entry"], found["sector"]) == ([3], [7])
    pq.write_to_dataset(pq.read_table("clusters.parquet"), "found", partition_cols=["sector"])
    assert driftline.compare.clusters("clusters.parquet", next(Path("found").rglob("*.parquet"))).same == 1


def test_a_partition_names_its_run():
    events = lst.simulate(events=1).drop_columns("run").append_column("run", [[42]])
    pq.write_to_dataset(events, "parts", partition_cols=["run"])
    assert set(lst.track(next(Path("parts").rglob("*.parquet")))["run"]) == {42}


def test_a_masked_cell_has_no_digit():
    dense = np.zeros((30, 20), np.float32)
    dense[5:7, 5:7] = dense[20:22, 5:7] = [[40, 20], [20, 10]]
    masked = np.ma.array(dense, mask=np.indices(dense.shape)[0] > 10)
    assert (len(tpc.cluster(dense, axes="pad,time")), len(tpc.cluster(masked, axes="pad,time"))) == (2, 1)


def test_a_masked_row_is_refused():
    digits, hidden = blob(), np.arange(9) == 4
    records = digits.to_pandas().to_records(index=False)
    for masked in (
        ak.mask(ak.from_arrow(digits), ~hidden),
        np.ma.array(np.asarray(records), mask=hidden),
        {**digits.to_pydict(), "charge": np.ma.array(digits["charge"], mask=hidden)},
    ):
        with pytest.raises(driftline.InputError, match=r"digit 4: .* is missing"):
            tpc.cluster(masked)


@pytest.mark.parametrize(("column", "null"), [("hits", None), ("hits", [None]), ("type", None)])
def test_a_null_in_a_candidate_is_refused(column, null):
    events = lst.simulate(events=1)
    found = lst.track(events).table
    broken = found.drop_columns(column).append_column(column, [[null, *found[column].to_pylist()[1:]]])
    for use in (lambda: lst.score(events, broken), lambda: driftline.compare.candidates(found, broken)):
        with pytest.raises(driftline.InputError, match=column):
            use()


def test_a_score_takes_the_candidates_of_its_own_file():
    for seed in (1, 2, 3):
        pq.write_table(lst.simulate(events=2, seed=seed), f"{seed}.parquet")
    command("lst", "track", "1.parquet", "2.parquet", "-o", "both.csv")
    command("lst", "track", "2.parquet", "-o", "own.csv")
    assert (
        command("lst", "score", "2.parquet", "both.csv").stdout
        == command("lst", "score", "2.parquet", "own.csv").stdout
    )
    assert "by its column file" in refusal("lst", "score", "3.parquet", "both.csv")


def test_a_score_refuses_candidates_of_several_entries():
    events = lst.simulate(events=1)
    found = lst.track(events).table
    twice = pa.concat_tables(found.append_column("entry", [[entry] * len(found)]) for entry in (0, 1))
    with pytest.raises(driftline.InputError, match="by its column entry"):
        lst.score(events, twice)
