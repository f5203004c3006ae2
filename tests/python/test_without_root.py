"""The command as a wheel has it, inside Python and without ROOT. The command with ROOT is its oracle."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import awkward
import numpy as np
import pyarrow as pa
import pytest
import uproot

from driftline._root.tables import TableWriter
from support import ROOT, command

O2_DIGITS = ROOT / "tests" / "data" / "o2" / "tpcdigits.root"
STORED = ROOT / "tests" / "data" / "released"


def without_root(*words, code=0, prelude=""):
    script = f"import runpy, sys; {prelude}sys.exit(runpy.run_path(sys.argv.pop(1))['main']())"
    launcher = ROOT / "python" / "driftline_command.py"
    done = subprocess.run(
        [sys.executable, "-c", script, launcher, *map(str, words)], capture_output=True, text=True, check=False
    )
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(path, name):
    """What a reader learns of the file: its notes, and each branch's type and values."""
    with uproot.open(path) as file:
        notes = {key: file[key].member("fTitle") for key in file.keys(filter_classname="TNamed")}
        fields = ("fClassName", "fCheckSum", "fClassVersion", "fID", "fType", "fStreamerType", "fMaximum", "fEntries")
        branches = {
            key: (each.typename, [each.all_members.get(field) for field in fields], each.branches or each.array())
            for key, each in file[name].items()
        }
        return notes, {
            key: (kind, members, values.tolist() if isinstance(values, awkward.Array) else len(values))
            for key, (kind, members, values) in branches.items()
        }


def assert_same_file(words, tree):
    without_root(*words, "-o", "ours.root")
    command(*words, "-o", "roots.root")
    ours = contents("ours.root", tree)
    assert ours[1]
    assert ours == contents("roots.root", tree)


def test_a_tracking_ntuple_is_written_and_read():
    assert_same_file(("lst", "simulate", "muons", "--events", 3), "trackingNtuple/tree")
    expected = command("lst", "track", "roots.root", "--events", "1-", "-o", "-").stdout
    assert len(expected.splitlines()) > 10
    assert command("lst", "track", "ours.root", "--events", "1-", "-o", "-").stdout == expected
    assert without_root("lst", "track", "roots.root", "--events", "1-", "-o", "-").stdout == expected


def test_candidates_are_written():
    assert_same_file(("lst", "track", STORED / "lst" / "muons.parquet"), "candidates")


@pytest.mark.parametrize("layout", [[], pytest.param(["--branch-per-sector"], marks=pytest.mark.slow)])
def test_o2s_digits_become_o2s_clusters_with_labels(layout):
    assert_same_file(("tpc", "cluster", O2_DIGITS, *layout), "tpcrec")
    expected = command("tpc", "decode", "roots.root", "-o", "-").stdout
    assert "labels" in expected.splitlines()[0]
    assert command("tpc", "decode", "ours.root", "-o", "-").stdout == expected
    assert without_root("tpc", "decode", "roots.root", "-o", "-").stdout == expected


@pytest.mark.parametrize("kind", ["TTree", "RNTuple"])
def test_a_table_is_read_across_baskets_and_clusters(kind):
    pieces = [{"row": [3, 9], "pad": [20, 30], "time": [time, time], "charge": [60, time]} for time in (100, 200, 300)]
    pieces = [{name: np.array(values, np.int32) for name, values in piece.items()} for piece in pieces]
    with Path("a:b.root").open("w+b") as stream, uproot.recreate(stream) as file:
        table = (file.mktree if kind == "TTree" else file.mkrntuple)("digits", pieces[0])
        for piece in pieces[1:]:
            table.extend(piece)
    expected = command("tpc", "cluster", "a:b.root", "-o", "-").stdout
    assert len(expected.splitlines()) == 7
    assert without_root("tpc", "cluster", "a:b.root", "-o", "-").stdout == expected


def every_kind_of_column(rows):
    random = np.random.default_rng(1)

    def lists_of(values):
        ends = np.sort(random.integers(0, len(values), rows - 1))
        return pa.ListArray.from_arrays(pa.array([0, *ends, len(values)], pa.int32()), values)

    numbers = {
        code: pa.array(random.integers(0, 2 if code == "b1" else 100, rows).astype(code))
        for code in ("b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")
    }
    return pa.table(
        {
            **numbers,
            **{f"{code}_list": lists_of(values) for code, values in numbers.items()},
            "nested": lists_of(lists_of(numbers["i4"])),
            "text": ["\N{GREEK SMALL LETTER MU}" * (row % 200) for row in range(rows)],
        }
    )


def write_in_pieces(table, path):
    writer = TableWriter(Path(path), "folder/table", table[:0])
    for first in range(0, len(table), 700):
        writer.append(table[first : first + 700])
    writer.close()


def test_every_kind_of_column_comes_back():
    table = every_kind_of_column(3000)
    write_in_pieces(table, "all.root")
    with uproot.open("all.root") as file:
        assert file["folder/table/text"].num_baskets > 1
        assert file["folder/table"].arrays().tolist() == table.to_pylist()


@pytest.mark.slow
def test_root_itself_reads_the_objects():
    """The command takes a branch's bytes. Users' programs have ROOT build the objects."""
    table = every_kind_of_column(3000).drop_columns("nested")
    write_in_pieces(table, "all.root")
    without_root("tpc", "cluster", O2_DIGITS, "-o", "clusters.root")
    done = subprocess.run(
        ["root", "-l", "-b", "-q", Path(__file__).with_name("read_objects.C")],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stderr == ""
    sums = [sum(map(sum, table[name].to_pylist())) for name in ("u2_list", "i8_list", "f4_list")]
    letters = sum(len(text.encode()) for text in table["text"].to_pylist())
    with uproot.open("clusters.root") as file:
        size = file["tpcrec/TPCClusterNativeSize"].array()[0]
        last_part = file["tpcrec"]["part10"].basket(0).data[1:]
    expected = [sum(table["u8"].to_pylist()), *sums, letters, size, sum(last_part.tolist())]
    printed = done.stdout.partition("read_objects.C...")[2]  # ROOT first names the macro.
    assert [float(word) for word in printed.split()] == expected


def test_damage_is_named_and_nothing_is_written():
    whole = O2_DIGITS.read_bytes()
    with uproot.open(O2_DIGITS) as file:
        longest = max(file["o2sim"].values(filter_name="*mCharge"), key=lambda branch: branch.compressed_bytes)
        place = int(longest.member("fBasketSeek")[0]) + 200
    Path("short.root").write_bytes(whole[:-50])
    Path("changed.root").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
    for name in ("short.root", "changed.root"):
        message = without_root("tpc", "cluster", name, "-o", "out.root", code=2).stderr
        assert message.startswith(f"driftline: error: {name}: ")
        assert "damaged" in message
    assert sorted(os.listdir()) == ["changed.root", "short.root"]  # noqa: PTH208


def test_without_uproot_an_output_is_refused_before_the_work():
    hide = "sys.modules['uproot'] = None; "
    shutil.copy(STORED / "lst" / "muons.parquet", ".")
    message = without_root("lst", "track", "muons.parquet", "-o", "c.root", code=2, prelude=hide).stderr
    assert message == "driftline: error: c.root: ROOT files need uproot; run: pip install uproot\n"
    assert ".root" not in without_root("info", prelude=hide).stdout
    assert ".root" in without_root("info").stdout
