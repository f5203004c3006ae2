"""Past a limit the program refuses, and within one it costs what the data cost: always under a cap on memory."""

import resource
import subprocess

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import driftline

HEADER = "sector,row,pad,time,charge\n"


def cap(seconds):
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    # Work in proportion to a claimed size would take far more processor time than this.
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def capped(*arguments, code=2, seconds=20):
    words = ["driftline", *map(str, arguments), "--threads", "2", "-o", "-"]
    done = subprocess.run(words, capture_output=True, text=True, check=False, preexec_fn=lambda: cap(seconds))
    assert done.returncode == code, done.stderr
    return done.stdout if code == 0 else done.stderr


@pytest.fixture(autouse=True)
def digits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "digits.csv").write_text(HEADER + "0,3,20,100,60\n0,3,21,100,20\n")
    return tmp_path / "digits.csv"


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--neural --set class_threshold=0.1",  # At 0.5 a pulse of one time bin is noise to the shipped classifier.
        "--set noisyPadsQuickCheck=0 --set fragment_length=20",
        "--backend reference",
        "--backend cuda-on-host",
    ],
)
def test_digits_two_billion_time_bins_apart(options, digits):
    digits.write_text(HEADER + "0,3,20,100,60\n0,3,21,100,20\n0,3,20,2000000000,60\n")
    clusters = capped("tpc", "cluster", digits, *options.split(), code=0)
    assert clusters.splitlines()[1].startswith("0,3,20.")


@pytest.mark.parametrize(
    ("digit", "cause"),
    [
        ("0,3,20,2000000001,60", "2000000000"),
        ("0,3,20,1e12,60", "not an integer up to"),
        ("256,3,20,0,60", "up to 255"),
    ],
)
def test_digits_out_of_range(digit, cause, digits):
    digits.write_text(HEADER + digit)
    assert cause in capped("tpc", "cluster", digits)


@pytest.mark.parametrize(
    ("rows", "pads", "cause"), [(4, 2_000_000_000, "8192"), (4097, 1, "4096"), (4096, 8192, "1048576")]
)
def test_too_many_pads(rows, pads, cause, digits, tmp_path):
    (tmp_path / "rows.csv").write_text("row,pads\n" + "".join(f"{row},{pads}\n" for row in range(rows)))
    message = capped("tpc", "cluster", digits, "--geometry", "rows.csv")
    assert "rows.csv: " in message
    assert cause in message


def test_the_largest_detector_with_gains_in_its_last_sector(digits, tmp_path):
    (tmp_path / "rows.csv").write_text("row,pads\n" + "".join(f"{row},8192\n" for row in range(128)))
    (tmp_path / "gain.csv").write_text("sector,row,pad,gain\n255,127,8191,1.5\n")
    assert capped("tpc", "cluster", digits, "--geometry", "rows.csv", "--gain", "gain.csv", code=0).count("\n") == 2


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("(8192, 2000000000)", "truncated"),
        ("(" + "999999999999999999, " * 20 + "0)", "more than the array"),
        ("(" + "1" * 300 + "x)", "damaged"),
    ],
    ids=["huge", "overflowing", "endless"],
)
def test_an_array_that_only_its_header_claims(shape, cause, tmp_path):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    (tmp_path / "a.npy").write_bytes(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + bytes(64))
    assert cause in capped("tpc", "cluster", "a.npy", "--axes", "pad,time")


def varint(number):
    groups = [number >> shift & 0x7F for shift in range(0, number.bit_length(), 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])


@pytest.mark.parametrize("columns", ["row pad time charge", "sector row pad time charge"])
@pytest.mark.parametrize("claimed", [3_000_000_000, 10**15])
def test_rows_that_only_a_footer_claims(claimed, columns, tmp_path):
    rows, path = 12345, tmp_path / "a.parquet"
    pq.write_table(pa.table(dict.fromkeys(columns.split(), np.ones(rows, "i4"))), path)
    content, size = path.read_bytes(), pq.read_metadata(path).serialized_size
    footer = content[-8 - size : -8].replace(varint(2 * rows), varint(2 * claimed))
    path.write_bytes(content[: -8 - size] + footer + len(footer).to_bytes(4, "little") + b"PAR1")
    assert pq.read_metadata(path).num_rows == claimed
    assert "ends early" in capped("tpc", "cluster", path)


def test_too_large_a_window(digits):
    assert "from 0 to 16" in capped("tpc", "cluster", digits, "--neural", "--set", "window_pads=1000000")


def test_too_large_a_network(digits, tmp_path):
    with (tmp_path / "pls_embedding.onnx").open("wb") as sparse:
        sparse.truncate(3 << 30)
    for name in ("t3_classifier", "t5_classifier", "pt3_classifier", "track_classifier", "t5_embedding"):
        (tmp_path / f"{name}.onnx").symlink_to("pls_embedding.onnx")
    assert "up to 1073741824 bytes" in capped("tpc", "cluster", digits, "--classifier", "pls_embedding.onnx")
    assert "up to 1073741824 bytes" in capped("lst", "track", "events.parquet", "--networks", tmp_path)


@pytest.mark.parametrize(
    ("hits", "names", "cause"),
    [
        (20_001, ["ph2_detId", "ph2_x", "ph2_y", "ph2_z"], "20000"),
        (5_000_001, ["ph2_detId", "ph2_x", "ph2_y", "ph2_z"], "5000001 hits are over the limit of 5000000"),
        pytest.param(50_000_001, ["ph2_detId"], "over the limit of 50000000", marks=pytest.mark.slow),
    ],
)
def test_too_many_hits(hits, names, cause):
    events = pa.table(driftline.lst.simulate("muons", events=1))
    for name in names:
        alike = pa.ListArray.from_arrays([0, hits], pa.repeat(events[name][0][0], hits))
        events = events.set_column(events.schema.get_field_index(name), name, alike)
    pq.write_table(events, "events.parquet")
    message = capped("lst", "track", "events.parquet")
    assert "events.parquet: event 0" in message
    assert cause in message.replace(",", "")


def with_full_modules(count, spread):
    """Muons, and as many hits as a sensor may have in `count` modules that one of them crosses."""
    events = pa.table(driftline.lst.simulate("muons", events=1))
    finder = driftline.lst.TrackFinder()
    crossed = finder.track(events).table["modules"][0].as_py()[:count]
    hits = {name: [np.array(events[f"ph2_{name}"][0].as_py())] for name in ("detId", "x", "y", "z")}
    random = np.random.default_rng(1)
    for module in (module for module in finder.modules().to_pylist() if module["id"] in crossed):
        for sensor in (module["sensor_0"], module["sensor_1"]):
            across, along = spread * random.uniform(-0.5, 0.5, (2, 19_990)) * [[module["width"]], [module["length"]]]
            hits["detId"].append(np.full(len(across), sensor))
            for axis in "xyz":
                hits[axis].append(module[axis] + across * module[f"across_{axis}"] + along * module[f"along_{axis}"])
    for name, parts in hits.items():
        events = events.drop_columns(f"ph2_{name}").append_column(f"ph2_{name}", pa.array([np.concatenate(parts)]))
    return events


@pytest.mark.parametrize(("count", "spread"), [(2, 1), pytest.param(1, 0, marks=pytest.mark.slow)])
def test_modules_filled_to_the_limit(count, spread):
    pq.write_table(with_full_modules(count, spread), "events.parquet")
    assert capped("lst", "track", "events.parquet", code=0, seconds=600).count("pT5") >= 5
