"""Sets of .raw files and .tf files, of several frames and with other traffic."""

import gzip
import struct

import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from driftline import InputError, batch, tpc
from raw_support import OTHER_TRAFFIC, frame_digits, pages_of, sector_of, time_frame
from support import ROOT, command, refusal, text_of

STAND_IN = ("--channel-map", "stand-in")
ORBITS = (2**32 - 32, 0)
pytestmark = pytest.mark.filterwarnings("ignore:.*passed over")


@pytest.fixture(scope="module")
def frames():
    return [frame_digits(seed) for seed in (1, 2)]


@pytest.fixture
def pages(frames, tmp_path):
    return [pages_of(digits, tmp_path, orbit) for digits, orbit in zip(frames, ORBITS, strict=True)]


def write_set(folder, pages):
    folder.mkdir()
    for sector in (2, 30):
        own = [page for frame in pages for page in frame if sector_of(page) == sector]
        (folder / f"tpc_sector{sector}.raw").write_bytes(b"".join([*own[:5], *OTHER_TRAFFIC, *own[5:]]))
    return sorted(folder.iterdir())


def assert_clusters_of(frames, table):
    assert table["entry"].unique().to_pylist() == [0, 1]
    for entry, digits in enumerate(frames):
        expected = tpc.cluster(digits).table
        assert len(expected) > 100
        assert table.filter(pc.field("entry") == entry).drop_columns("entry").equals(expected)


@pytest.mark.command_line
def test_the_files_of_a_folder_are_one_stream(frames, pages, tmp_path):
    files = write_set(tmp_path / "raw", pages)
    done = command("tpc", "cluster", *reversed(files), *STAND_IN, "-o", tmp_path / "c.parquet")
    assert_clusters_of(frames, pq.read_table(tmp_path / "c.parquet"))
    assert "2 pages of other detectors, 4 pages of the current monitors, 2 pages of the TPC in no" in done.stderr
    assert done.stderr.count("warning") == 1
    assert_clusters_of(frames, tpc.cluster(tmp_path / "raw", channel_map="stand-in").table)
    command("tpc", "decode", *files, *STAND_IN, "--events", 1, "--sectors", 30, "-o", tmp_path / "d.parquet")
    assert len(pq.read_table(tmp_path / "d.parquet")) == len(frames[1].filter(pc.field("sector") == 30))


@pytest.mark.command_line
def test_a_batch_takes_a_set_as_one_input(frames, pages, tmp_path):
    files = write_set(tmp_path / "raw", pages)
    report = batch.run("tpc", files, tmp_path / "out", channel_map="stand-in", cluster=batch.Local(workers=1))
    assert report.outputs == [tmp_path / "out" / "raw.parquet"]
    assert_clusters_of(frames, pq.read_table(report.outputs[0]))


def test_a_sector_may_be_spread_over_files(frames, pages, tmp_path):
    for endpoint in (0, 1):
        own = [page for frame in pages for page in frame if page[2] >> 6 & 1 == endpoint]
        (tmp_path / f"{endpoint}.RAW.gz").write_bytes(gzip.compress(b"".join(own), 1))
    assert_clusters_of(frames, tpc.cluster(tmp_path, channel_map="stand-in").table)
    with pytest.warns(UserWarning, match="sector 2, 30 have no page; is a file missing"):
        tpc.cluster(tmp_path / "0.RAW.gz", channel_map="stand-in")


def test_frames_without_marks_go_by_their_length(frames, tmp_path):
    pages = [pages_of(digits, tmp_path, 1000 + 300 * entry, marked=False) for entry, digits in enumerate(frames)]
    write_set(tmp_path / "raw", pages)
    found = tpc.cluster(tmp_path / "raw", channel_map="stand-in", configKeyValues="HBFUtils.nHBFPerTF=300")
    assert_clusters_of(frames, found.table)
    with pytest.warns(UserWarning, match="no page marks the start of a frame"):
        tpc.cluster(tmp_path / "raw", channel_map="stand-in")


@pytest.mark.parametrize("orbits", [ORBITS, (0xFFFFFFFF, 0xFFFFFFFF)], ids=["stated", "unset"])
def test_a_tf_file(frames, pages, orbits, tmp_path):
    path = tmp_path / "run.tf"
    path.write_bytes(b"".join(time_frame([*own, *OTHER_TRAFFIC], at) for own, at in zip(pages, orbits, strict=True)))
    with pytest.warns(UserWarning, match="2 blocks of other detectors or data, 2 pages of other detectors"):
        assert_clusters_of(frames, tpc.cluster(path, channel_map="stand-in").table)
    assert tpc.cluster(path, channel_map="stand-in", events=1).table["entry"].unique().to_pylist() == [1]
    with pytest.raises(InputError, match="first_orbit is that of one frame"):
        tpc.cluster(path, channel_map="stand-in", first_orbit=0)


def test_time_counts_from_the_orbit_that_a_tf_file_states(frames, tmp_path):
    (tmp_path / "a.tf").write_bytes(time_frame(pages_of(frames[0], tmp_path, 502), 500))
    decoded = tpc.decode(tmp_path / "a.tf", channel_map="stand-in")
    assert pc.subtract(decoded["time"], 891).to_pylist() == frames[0]["time"].to_pylist()


@pytest.mark.command_line
def test_the_pages_of_o2s_own_encoder(tmp_path):
    folder = ROOT / "tests" / "data" / "o2" / "pages"
    (tmp_path / "tpc_all.raw").write_bytes(gzip.decompress((folder / "row_12bit.zs.gz").read_bytes()))
    given = ("--config", folder / "settings.toml", "--preset", "o2-2024", "--packed", "-o", "-")
    found = command("tpc", "cluster", tmp_path / "tpc_all.raw", *given).stdout
    assert found == text_of(folder / "clusters_12bit.csv.gz")


@pytest.mark.command_line
@pytest.mark.parametrize("damage", ["rdh", "header", "block"])
def test_a_bad_page_is_named_by_its_own_file_and_byte(pages, damage, tmp_path):
    files = write_set(tmp_path / "raw", pages)
    content = bytearray(files[1].read_bytes())
    start = len(content) - 8192
    used = struct.unpack_from("<H", content, start + 10)[0]
    content[start + {"rdh": 0, "header": used - 1, "block": used - 10}[damage]] ^= 1 if damage == "block" else 0xFF
    files[1].write_bytes(content)
    given = ("tpc", "cluster", *files, *STAND_IN, "-o", tmp_path / "c.parquet")
    assert f"tpc_sector30.raw: page at byte {start} " in refusal(*given)
    assert not (tmp_path / "c.parquet").exists()
    assert f"tpc_sector30.raw: page at byte {start} " in command(*given, "--skip-bad-pages").stderr


def test_two_streams_in_a_folder_are_refused(pages, tmp_path):
    for name in ("a.raw", "b.raw"):
        (tmp_path / name).write_bytes(b"".join(pages[0]))
    with pytest.raises(InputError, match=r"a\.raw and b\.raw both hold orbit"):
        tpc.cluster(tmp_path, channel_map="stand-in", skip_bad_pages=True)


def test_a_tf_file_that_is_cut_short(frames, pages, tmp_path):
    path = tmp_path / "a.tf"
    path.write_bytes(b"".join(map(time_frame, pages, ORBITS))[:-100])
    with pytest.raises(InputError, match=r"a\.tf: frame 1: truncated after"):
        tpc.cluster(path, channel_map="stand-in")
    with pytest.warns(UserWarning, match="skipped .* at frame 1: truncated"):
        assert tpc.cluster(path, channel_map="stand-in", skip_bad_pages=True).table.equals(tpc.cluster(frames[0]).table)
