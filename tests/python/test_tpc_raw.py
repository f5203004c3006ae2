"""Raw pages, O2's ROOT files and frames of several sectors."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from driftline import tpc
from support import CASES, ROOT, SHARED, command, needs_shared, refusal, text_of

FORMATS = ["row_10bit", "row_12bit", "link_improved", "link_dense"]
O2_DIGITS = ROOT / "tests" / "data" / "o2" / "tpcdigits.root"
O2_PAGES = ROOT / "tests" / "data" / "o2" / "pages"
STAND_IN = ("--channel-map", "stand-in")


@pytest.fixture(scope="module")
def digits():
    """Sector 2 ends early, so the frame's length is another sector's."""
    table = tpc.simulate(sectors=[2, 5, 30], occupancy=0.02, time_bins=120, noisy_pads=3).digits
    return table.filter((pc.field("sector") != 2) | (pc.field("time") < 90))


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("name", "channels"),
    [
        ("row_10bit", ()),
        ("row_12bit", ()),
        pytest.param("link_improved", ("--channel-map", SHARED / "tpc" / "zs" / "channel_map.csv"), marks=needs_shared),
        pytest.param("link_dense", ("--channel-map", SHARED / "tpc" / "o2"), marks=needs_shared),
    ],
    ids=FORMATS,
)
def test_pages_from_o2(name, channels):
    bits = "10bit" if name == "row_10bit" else "12bit"
    given = (O2_PAGES / f"{name}.zs.gz", "--config", O2_PAGES / "settings.toml", *channels, "-o", "-")
    decoded = pyarrow.csv.read_csv(pa.py_buffer(command("tpc", "decode", *given).stdout.encode()))
    assert decoded.equals(pyarrow.csv.read_csv(O2_PAGES / f"digits_{bits}.csv.gz").cast(decoded.schema))
    found = command("tpc", "cluster", *given, "--preset", "o2-2024", "--packed").stdout
    assert found == text_of(O2_PAGES / f"clusters_{bits}.csv.gz")


@pytest.mark.command_line
@pytest.mark.parametrize("name", ["d.parquet", "d.zs", "D.ZS.GZ"])
@pytest.mark.parametrize("neural", [False, True])
def test_a_sector_at_a_time_gives_the_whole_frame(digits, name, neural, tmp_path):
    path = tmp_path / name
    if name == "d.parquet":
        pq.write_table(digits.rename_columns([column.upper() for column in digits.column_names]), path)
    else:
        tpc.encode(digits, path, channel_map="stand-in")
    settings = ("--set", "noisy_run_length=30", *["--neural"] * neural)
    command("tpc", "cluster", path, *STAND_IN, *settings, "-o", tmp_path / "c.parquet")
    whole = tpc.cluster(digits, neural=neural, noisy_run_length=30)
    assert len(whole) > 1000
    assert pq.read_table(tmp_path / "c.parquet").equals(whole.table)
    assert tpc.cluster(path, channel_map="stand-in", neural=neural, noisy_run_length=30).table.equals(whole.table)


@pytest.mark.command_line
def test_sectors_in_any_order(digits, tmp_path):
    pq.write_table(digits.sort_by([("pad", "descending")]), tmp_path / "d.parquet")
    command("tpc", "cluster", tmp_path / "d.parquet", "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").equals(tpc.cluster(digits).table)


@pytest.mark.command_line
def test_a_fault_in_a_later_sector_is_placed_and_leaves_no_file(tmp_path):
    columns = {"sector": [0, 0, 1], "row": [0] * 3, "pad": [0, 1, 0], "time": [0] * 3, "charge": [9, 9, -1.0]}
    pq.write_table(pa.table(columns), tmp_path / "d.parquet")
    message = refusal("tpc", "cluster", tmp_path / "d.parquet", "-o", tmp_path / "c.csv")
    assert "d.parquet: counting from digit 2: digit 0 (sector 1" in message
    assert [path.name for path in tmp_path.iterdir()] == ["d.parquet"]


@pytest.mark.command_line
@pytest.mark.parametrize("name", FORMATS[1:])
def test_simulated_pages_decode_to_the_simulated_digits(name, tmp_path):
    frame = ("--sectors", "1,4", "--time-bins", 40, "--occupancy", 0.02)
    command("tpc", "simulate", *frame, "--format", name, "--first-orbit", 9, *STAND_IN, "-o", tmp_path / "d.zs")
    expected = tpc.simulate(sectors=[1, 4], time_bins=40, occupancy=0.02).digits
    assert tpc.decode(tmp_path / "d.zs", channel_map="stand-in").equals(expected)


@pytest.mark.command_line
def test_damaged_pages_and_a_missing_map(digits, tmp_path):
    path = tmp_path / "d.zs"
    tpc.encode(digits, path, channel_map="stand-in")
    assert "AliceO2" in refusal("tpc", "cluster", path, "-o", "-")
    path.write_bytes(path.read_bytes()[:-8150])
    assert f"page at byte {path.stat().st_size - 42}" in refusal("tpc", "cluster", path, *STAND_IN, "-o", "-")
    done = command("tpc", "cluster", path, *STAND_IN, "--skip-bad-pages", "-o", "-")
    assert "skipped 1 bad page" in done.stderr
    assert len(done.stdout.splitlines()) > 1000
    with pytest.warns(UserWarning, match="page"):
        assert 0.9 * len(digits) < len(tpc.decode(path, channel_map="stand-in", skip_bad_pages=True)) < len(digits)


@pytest.mark.command_line
@pytest.mark.parametrize("layout", [[], ["--branch-per-sector"]])
def test_o2s_files(layout, tmp_path):
    expected = text_of(CASES / "mc_labels" / "clusters.csv.gz")
    given = ("tpc", "cluster", O2_DIGITS, "--preset", "o2-2024")
    assert command(*given, "--packed", "-o", "-").stdout == expected
    command(*given, *layout, "-o", tmp_path / "tpc-native-clusters.root")
    assert command("tpc", "decode", tmp_path / "tpc-native-clusters.root", "-o", "-").stdout == expected


@pytest.mark.command_line
def test_each_input_is_an_entry_of_a_native_file(tmp_path):
    inputs = [CASES / name / "digits.csv.gz" for name in ("shape_single", "empty", "shape_single")]
    command("tpc", "cluster", *inputs, "-o", tmp_path / "c.root")
    command("tpc", "decode", tmp_path / "c.root", "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet")["entry"].to_pylist() == [0, 2]
