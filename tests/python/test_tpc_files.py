"""Digits as people save them, and damaged ones."""

import gzip
import io
import itertools

import numpy as np
import pandas as pd
import pytest

from support import command, refusal

pytestmark = pytest.mark.command_line

CLEAN = "sector,row,pad,time,charge\n0,3,20,100,60.75\n0,3,21,100,20.25\n"
CLUSTERS = "sector,row,pad,time,sigma_pad,sigma_time,q_max,q_tot,flags\n0,3,20.25,100,0.4375,0,60,81,8\n"
FRAME = pd.read_csv(io.StringIO(CLEAN))


def clusters_of(path, *options):
    return command("tpc", "cluster", path, "-o", "-", *options).stdout


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.upper(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Run 12, sector 0\n\n" + CLEAN,
        "# " + CLEAN.replace(",", " ").replace("100", "1.000e+02"),
        CLEAN.replace("\n", "\n\n,,,,\n  \n"),
        FRAME[["charge", "time", "pad", "row"]].assign(note='a "b", c').to_csv(quoting=1),
    ],
)
def test_csv_dialects(text, tmp_path):
    path = tmp_path / "mes données.CSV"
    path.write_bytes(text.encode())
    assert clusters_of(path) == CLUSTERS


@pytest.mark.parametrize("dtype", ["int64", "uint8", "float32", "float64"])
def test_column_types(dtype, tmp_path):
    frame = FRAME.astype(dict.fromkeys(["sector", "row", "pad", "time"], dtype)).rename(columns=str.title)
    frame.to_parquet(tmp_path / "digits.parquet", index=True, row_group_size=1)
    np.save(tmp_path / "digits.npy", frame.assign(note="ab").to_records(column_dtypes={"note": "U2", "Charge": ">f4"}))
    assert clusters_of(tmp_path / "digits.parquet") == clusters_of(tmp_path / "digits.npy") == CLUSTERS


@pytest.mark.parametrize(("order", "dtype"), [("C", "<u2"), ("F", ">i4"), ("F", "<f8")])
def test_dense_arrays(order, dtype, tmp_path):
    names = ("row", "pad", "time")
    array = np.zeros((4, 30, 101), dtype)
    array[3, 20:22, 100] = 243 + 50, 81 + 50
    for axes in itertools.permutations(range(3)):
        np.save(tmp_path / "dense.npy", np.array(array.transpose(axes), order=order))
        options = ["--axes", ",".join(names[axis] for axis in axes), "--pedestal", 50, "--charge-scale", 0.25]
        assert clusters_of(tmp_path / "dense.npy", *options) == CLUSTERS
    assert "--axes must name each axis" in refusal("tpc", "cluster", tmp_path / "dense.npy", "-o", "-")


def npy_bytes(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "no header line"),
        ("a.csv", CLEAN.encode("utf-16"), "UTF-8"),
        ("a.csv", CLEAN.replace("charge", "adc").encode(), "no column charge"),
        ("a.csv", CLEAN.replace("sector", "Row").encode(), "row more than once"),
        ("a.csv", CLEAN.replace("20.25", "high").encode(), "column charge: Row #3"),
        ("a.csv", CLEAN.replace("20.25", "").encode(), "digit 1: the charge is missing"),
        ("a.csv", CLEAN.replace("20.25", "nan").encode(), "digit 1 (sector 0, row 3, pad 21, time 100)"),
        ("a.csv", CLEAN.replace(",21,", ",21.5,").encode(), "digit 1: the pad is 21.5"),
        ("a.csv", CLEAN.replace(",21,", ",65556,").encode(), "digit 1: the pad is 65556"),
        ("a.csv", CLEAN.replace(",21,", ",-1,").encode(), "digit 1: the pad is -1, which is negative"),
        ("a.csv", CLEAN.encode()[:-11], "Expected 5 columns"),
        ("a.csv", b"row,pad,time,charge,labels\n1,1,1,9,4 x\n", "digit 0: the labels '4 x'"),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "Truncated"),
        ("a.parquet", FRAME.to_parquet()[:-40], "Parquet"),
        ("a.npy", npy_bytes(np.ones((2, 2)))[:-1], "truncated"),
        ("a.npy", npy_bytes(np.ones((2, 2))).replace(b"2), }" + b" " * 15, b"2" + b"0" * 15 + b"), }"), "truncated"),
        ("a.npy", npy_bytes(np.ones((2, 2), complex)), "not an integer, float32 or float64"),
        ("a.npy", npy_bytes(np.array([{}])), "objects"),
        ("a.npy", CLEAN.encode(), "not a .npy file"),
        ("a.txt", CLEAN.encode(), "extension"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_name_file_and_cause_and_keep_the_old_output(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    output = tmp_path / "clusters.csv"
    output.write_text("earlier")
    message = refusal("tpc", "cluster", tmp_path / name, "--axes", "pad,time", "-o", output)
    assert f"{name}: " in message
    assert cause in message
    assert output.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2
