"""Side tables, settings and ROOT files as people bring them. test_tpc_files.py has the dialects of digits."""

import io
import tomllib
from pathlib import Path

import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

import driftline
from support import command, refusal

DIGITS = pd.DataFrame({"row": [1, 1, 2], "pad": [20, 21, 200], "time": [100, 100, 7], "charge": [60.75, 20.25, 9]})
TABLES = {
    "digits": DIGITS,
    "gain": pd.DataFrame({"row": [1, 1], "pad": [20, 21], "gain": [1.25, 0.875]}),
    "geometry": pd.DataFrame({"row": [2, 0, 1], "pads": [300, 30, 40], "pad_width": [0.5, 0.25, 0.25]}),
}


def clusters_of(**tables):
    chosen = TABLES | tables
    return pa.table(driftline.tpc.cluster(chosen.pop("digits"), **chosen))


def as_csv(text_of, encoding="utf-8"):
    return ".csv", lambda frame, path: path.write_bytes(text_of(frame).encode(encoding))


FORMS = {
    "German spreadsheet": as_csv(lambda frame: frame.assign(day="1.2.2025").to_csv(sep=";", decimal=",", index=False)),
    "late decimal commas": as_csv(lambda frame: frame.to_csv(sep=";", decimal=",").replace("\n", "\n" * 70_000, 1)),
    "semicolons and a note": as_csv(lambda frame: frame.assign(note="a, b").to_csv(sep=";", index=False)),
    "tabs and capitals": as_csv(lambda frame: frame.rename(columns=str.upper).to_csv(sep="\t", index=False)),
    "reversed with an index": as_csv(lambda frame: frame.iloc[::-1, ::-1].to_csv()),
    "Windows": as_csv(lambda frame: frame.to_csv(index=False, lineterminator="\r\n"), "utf-8-sig"),
    "Latin-1 title and blank rows": as_csv(lambda frame: "Données\n\n" + frame.to_csv(lineterminator="\n\n"), "cp1252"),
    "a comma in a quoted name": as_csv(lambda frame: frame.assign(**{'x, "y"': 1}).iloc[:, ::-1].to_csv()),
    "line breaks in a long note": as_csv(lambda frame: frame.assign(note="a\n" * 300_000).to_csv()),
    "float32 Parquet": (".parquet", lambda frame, path: frame.astype("float32").to_parquet(path, index=True)),
    "an index of rows": (".parquet", lambda frame, path: frame.set_index("row").to_parquet(path, index=True)),
    "nullable types": (".parquet", lambda frame, path: frame.convert_dtypes().to_parquet(path, row_group_size=1)),
    "categories": (".parquet", lambda frame, path: frame.astype("category").to_parquet(path)),
    "float64 records": (".npy", lambda frame, path: np.save(path, frame.astype("float64").to_records())),
    "records with odd fields": (
        ".npy",
        lambda frame, path: np.save(
            path,
            frame.assign(**{"it's": 1, "half": np.float16(2), "day": np.datetime64("2025-01-01")})
            .iloc[:, ::-1]
            .to_records(),
        ),
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("role", TABLES)
def test_a_table_in_any_form_gives_the_same_clusters(role, form, tmp_path):
    extension, write = FORMS[form]
    path = tmp_path / f"mes données{extension}"
    write(TABLES[role], path)
    assert clusters_of(**{role: path}) == clusters_of()


def test_each_table_matters_to_those_clusters():
    assert clusters_of(gain=None) != clusters_of()
    with pytest.raises(driftline.InputError, match="pad 200"):
        clusters_of(geometry=None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("row;pad;gain\n1;20;1,25\n1;21;1.000\n", "column gain: Row #3.*'1.000'"),
        ("row\tpad\tgain\n1\t20\t1,250\n", "column gain: Row #2.*'1,250'"),
        ("row,pad,gain\n1,20,1,25\n", "Expected 3 columns, got 4"),
        ("row,pad,gain\n1,20,inf\n", "entry 0: the gain is inf"),
    ],
)
def test_ambiguous_numbers_are_refused(text, cause, tmp_path):
    (tmp_path / "gain.csv").write_text(text)
    with pytest.raises(driftline.InputError, match=f"gain.csv: .*{cause}"):
        clusters_of(gain=tmp_path / "gain.csv")


def test_arrays_saved_one_after_another_are_not_dropped(tmp_path):
    with (tmp_path / "two.npy").open("wb") as file:
        np.save(file, DIGITS.to_records())
        np.save(file, DIGITS.to_records())
    with pytest.raises(driftline.InputError, match="more than the array"):
        clusters_of(digits=tmp_path / "two.npy")


def test_toml_from_windows(tmp_path):
    config = tmp_path / "mes réglages.toml"
    config.write_bytes("# Réglages\r\n\r\ncfQMaxCutoff = 10\r\ntime_shift = 2.5".encode("utf-8-sig"))
    assert clusters_of(config=config) == clusters_of(q_max_cutoff=10, time_shift=2.5) != clusters_of()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\nqmax_cutoff = 5", "line 2: .*nearest name is q_max_cutoff"),
        (b"qmax = 5", "nearest name is q_max_cutoff"),
        (b"cfQMaxCutoff = 300", "line 1: .*an integer from 0 to 255, not '300'"),
        (b"time_shift = 2,5", "line 1: "),
        (b"[tpc]\ntime_shift = 2", "top level"),
        ("time_shift = 2".encode("utf-16"), "(?i)utf-8"),
    ],
)
def test_bad_settings_name_line_and_remedy(content, cause, tmp_path):
    (tmp_path / "settings.toml").write_bytes(content)
    with pytest.raises(driftline.InputError, match=cause) as refused:
        clusters_of(config=tmp_path / "settings.toml")
    assert "settings.toml" in str(refused.value)


def test_a_files_name_stays_text_in_a_spreadsheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("=1+1.csv", "b.csv"):
        DIGITS[:2].to_csv(name)
    table = pd.read_csv(io.StringIO(command("tpc", "cluster", "=1+1.csv", "b.csv", "-o", "-").stdout))
    assert list(table["file"]) == ["./=1+1.csv", "b.csv"]


def write_tree(path, columns, name="table"):
    with Path(path).open("w+b") as stream, uproot.recreate(stream) as file:
        file.mktree(name, columns)


def digit_columns(**changes):
    return {name: column.to_numpy()[:2] for name, column in DIGITS.items()} | changes


ONE_CLUSTER = "0,1,20.25,100,0.4375,0,60,81,8"


def test_root_takes_a_path_as_it_is(tmp_path):
    """ROOT itself reads a name as a URL, and expands variables in it."""
    folder = tmp_path / "run#1 $HOME é?"
    folder.mkdir()
    (tmp_path / "run").write_text("a bystander")
    write_tree(folder / "a#b.root", digit_columns(row=np.int8([1, 1])))
    command("tpc", "cluster", folder / "a#b.root", "-o", folder / "c?.root")
    assert (tmp_path / "run").read_text() == "a bystander"
    with (folder / "c?.root").open("rb") as stream, uproot.open(stream) as file:
        assert tomllib.loads(file["driftline.settings"].member("fTitle"))["q_max_cutoff"] == 3


@pytest.mark.slow
def test_root_tables_that_cannot_be_read_say_why(tmp_path):
    write_tree(tmp_path / "arrays.root", digit_columns(charge=np.ones((2, 3))))
    assert "charge: it holds several values" in refusal("tpc", "cluster", tmp_path / "arrays.root", "-o", "-")


@pytest.mark.slow
def test_empty_lists_in_a_tree_from_uproot(tmp_path):
    write_tree(tmp_path / "digits.root", digit_columns(labels=ak.Array([[], [5]])))
    assert command("tpc", "cluster", tmp_path / "digits.root", "-o", "-").stdout.splitlines()[1] == f"{ONE_CLUSTER},5"


def test_other_columns_of_an_ntuple_are_not_touched(tmp_path):
    events = pa.table(driftline.lst.simulate("muons", events=2))
    wide = events
    for number in range(300):
        wide = wide.append_column(f"trk_{number}", [[[1.5] * 20, None]])
    pq.write_table(wide, tmp_path / "wide.parquet")
    # Reading any of them would now fail.
    content = bytearray((tmp_path / "wide.parquet").read_bytes())
    group = pq.read_metadata(tmp_path / "wide.parquet").row_group(0)
    for chunk in map(group.column, range(events.num_columns, wide.num_columns)):
        start = chunk.dictionary_page_offset
        content[start : start + chunk.total_compressed_size] = b"\xff" * chunk.total_compressed_size
    (tmp_path / "wide.parquet").write_bytes(content)
    finder = driftline.lst.TrackFinder()
    assert pa.table(finder.track(tmp_path / "wide.parquet")) == pa.table(finder.track(events))


@pytest.mark.slow
def test_other_branches_of_a_root_ntuple_are_not_touched(tmp_path):
    events = tmp_path / "events.root"
    command("lst", "simulate", "--events", 2, "-o", events)
    expected = command("lst", "track", events, "-o", "-").stdout
    content = bytearray(events.read_bytes())
    with uproot.open(events) as file:
        unused = file["trackingNtuple/tree"].values(filter_name="sim*")
        for branch in unused:
            start, size = branch.member("fBasketSeek")[0], branch.member("fBasketBytes")[0]
            content[start : start + size] = b"\xff" * size
    events.write_bytes(content)
    assert len(unused) > 5
    assert command("lst", "track", events, "-o", "-").stdout == expected
    assert "events.root: event 0: sim" in refusal("lst", "score", events, "--explain")
