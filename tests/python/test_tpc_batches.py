"""A sector that is found while it is read gives what it would as a whole, in memory that does not follow its length."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import tpc
from support import command, refusal

BINS = 250


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def piece():
    return pa.table(tpc.simulate(time_bins=BINS, occupancy=0.1, noisy_pads=3).digits).combine_chunks()


def with_column(table, name, values):
    return table.set_column(table.column_names.index(name), name, pa.array(values))


def repeated(piece, count, step=BINS):
    """`count` copies, one after the other in time."""
    return (with_column(piece, "time", piece["time"].to_numpy() + np.int32(step * n)) for n in range(count))


@pytest.fixture(scope="module")
def sector(piece):
    """Over two fragments, and some six batches."""
    return pa.concat_tables(repeated(piece, 9)).combine_chunks()


def from_file(path, *options):
    command("tpc", "cluster", path, "-o", "c.parquet", *options)
    return pq.read_table("c.parquet")


def from_memory(digits, **options):
    return pa.table(tpc.cluster(digits, **options))


@pytest.mark.command_line
def test_batches_give_the_clusters_and_the_summary_of_the_whole(sector):
    pq.write_table(sector, "d.parquet", row_group_size=700_001)
    summary = command("tpc", "cluster", "d.parquet", "-o", "c.parquet").stderr
    whole = tpc.cluster(sector)
    assert pq.read_table("c.parquet").equals(pa.table(whole))
    assert "noisy pad" in str(whole.summary)
    assert str(whole.summary) in summary
    assert from_memory("d.parquet").equals(pa.table(whole))


@pytest.mark.parametrize(
    "settings",
    [
        {"noisy_first_fragment_only": "false", "fragment_length": 300},
        {"disable_noisy_pad_filter": "true"},
        {"last_time_bin": 1500},
        {"hip_tail_filter": "true"},
        {"rebin_time": 3},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:left out")
def test_settings_that_span_batches(sector, settings):
    pq.write_table(sector, "d.parquet")
    options = [f"--set={name}={value}" for name, value in settings.items()]
    assert from_file("d.parquet", *options).equals(from_memory(sector, set=settings))


def test_networks_see_across_batches(sector):
    pq.write_table(sector, "d.parquet")
    assert from_file("d.parquet", "--neural").equals(from_memory(sector, neural=True))
    scored = from_file("d.parquet", "--neural", "--set", "class_scores=true")
    assert scored.equals(from_memory(sector, neural=True, class_scores=True))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.filterwarnings("ignore:the packed time")
def test_labels_follow_their_clusters_even_where_times_wrap(piece, packed):
    digits = pa.concat_tables([*repeated(piece, 4), *list(repeated(piece, 3, step=2**18))[1:]]).combine_chunks()
    offsets = np.concatenate([[0], np.cumsum(np.arange(len(digits)) % 7 == 0)])
    digits = digits.append_column("labels", pa.LargeListArray.from_arrays(offsets, np.arange(offsets[-1])))
    pq.write_table(digits, "d.parquet")
    assert from_file("d.parquet", *["--packed"] * packed).equals(from_memory(digits, packed=packed))


@pytest.mark.parametrize("kind", [pa.int64(), pa.uint32(), pa.float64(), pa.decimal128(20, 4)], ids=str)
def test_columns_of_any_type(piece, kind):
    digits = with_column(piece, "charge", np.round(piece["charge"].to_numpy()))
    pq.write_table(digits.cast(pa.schema(dict.fromkeys(digits.column_names, kind))), "d.parquet")
    assert from_file("d.parquet").equals(from_memory(digits))


@pytest.mark.command_line
@pytest.mark.parametrize("required", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"use_dictionary": False},
        {"use_dictionary": False, "data_page_version": "2.0"},
        {"use_dictionary": False, "column_encoding": {"time": "DELTA_BINARY_PACKED", "charge": "BYTE_STREAM_SPLIT"}},
        {"dictionary_pagesize_limit": 100},
    ],
    ids=["plain", "version_2", "encoded", "full_dictionary"],
)
def test_pages_of_any_encoding(piece, options, required):
    digits = pa.concat_tables(with_column(piece, "sector", np.full(len(piece), n, np.uint8)) for n in range(3))
    schema = pa.schema(field.with_nullable(not required) for field in digits.schema)
    pq.write_table(digits.cast(schema), "d.parquet", **options)
    assert from_file("d.parquet", "--sectors", "0,2").equals(from_memory(digits, sectors=[0, 2]))


@pytest.mark.command_line
def test_neither_order_nor_threads_change_a_byte(sector):
    late_disorder = pa.concat_tables([sector.slice(0, 5), sector.slice(6), sector.slice(5, 1)])
    files = set()
    for digits, threads in [(sector, 1), (sector, 2), (late_disorder, 2)]:
        pq.write_table(digits, "d.parquet")
        from_file("d.parquet", "--threads", threads)
        files.add(Path("c.parquet").read_bytes())
    assert len(files) == 1


@pytest.mark.parametrize("threads", [1, 2])
def test_frames_and_sectors_that_start_within_a_page(piece, threads):
    long = pa.concat_tables(repeated(piece, 5))
    digits = pa.concat_tables(
        with_column(own, "sector", np.full(len(own), number, np.uint8)).append_column("entry", [[entry] * len(own)])
        for entry, number, own in [(3, 0, piece), (3, 7, long), (3, 8, piece.slice(0, 50)), (1, 2, long)]
    )
    pq.write_table(digits, "d.parquet", row_group_size=len(digits))
    whole = from_memory(digits)
    assert from_file("d.parquet", "--threads", threads).equals(whole)
    assert from_file("d.parquet", "--sectors", "2,8").equals(whole.filter(np.isin(whole["sector"], [2, 8])))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("pad", 500, "500"), ("row", 70_000, "the row is 70000"), ("time", None, "missing"), ("charge", -1, "negative")],
)
def test_a_fault_in_a_late_batch_is_named_by_its_place_in_the_file(sector, name, value, cause):
    place = len(sector) - 10
    values = sector[name].to_numpy().astype(np.int64)
    values[place] = value or 0
    mask = (np.arange(len(values)) == place) & (value is None)
    pq.write_table(with_column(sector, name, pa.array(values, mask=mask)), "d.parquet", use_dictionary=False)
    message = refusal("tpc", "cluster", "d.parquet", "-o", "c.parquet")
    assert f"d.parquet: digit {place}" in message
    assert cause in message
    assert [path.name for path in Path().iterdir()] == ["d.parquet"]


@pytest.mark.parametrize("page_format", ["link_dense", "row_12bit"])
def test_pages_in_batches(piece, page_format):
    digits = pa.concat_tables(repeated(with_column(piece, "charge", np.round(piece["charge"].to_numpy())), 28))
    tpc.encode(digits, "d.zs", format=page_format, channel_map="stand-in")
    assert Path("d.zs").stat().st_size > 1536 * 8192
    assert from_file("d.zs", "--channel-map", "stand-in").equals(from_memory(digits))


def peak_megabytes(*arguments):
    """By way of a small process, since a child starts with its parent's peak."""
    script = "import resource as r, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", script, "driftline", *arguments])) * 1024 / 1e6


@pytest.mark.parametrize("name", ["d.parquet", pytest.param("d.zs", marks=pytest.mark.slow)])
def test_a_sector_of_40000_time_bins_takes_under_200_mb(piece, name):
    with pq.ParquetWriter("d.parquet", piece.schema, use_dictionary=False) as writer:
        for table in repeated(piece, 40_000 // BINS):
            writer.write_table(table)
    if name == "d.zs":
        tpc.encode("d.parquet", name, format="row_12bit")
    assert peak_megabytes("tpc", "cluster", name, "-o", "c.parquet", "--threads", "2", "--quiet") < 200
    assert {path.name for path in Path().iterdir()} == {"d.parquet", name, "c.parquet"}
    assert pq.read_table("c.parquet").equals(from_memory(pq.read_table("d.parquet")))
