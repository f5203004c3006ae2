"""O2's keys, INI files and gain maps."""

import pickle
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from driftline import InputError, tpc
from driftline.batch.command import Command
from support import CASES, ROOT, command, refusal, text_of

O2 = ROOT / "tests" / "data" / "o2"
NETWORKS = ROOT / "tests" / "data" / "tpc_neural"


@pytest.fixture(scope="module")
def digits():
    return tpc.simulate(sectors=[0, 35], occupancy=0.02, time_bins=60).digits


@pytest.fixture(scope="module")
def gains():
    """What the stored maps hold. ROOT wrote them from stand-ins for O2's classes."""
    pads = np.asarray(tpc.ClusterFinder().pad_rows()["pads"])
    sector, place = np.divmod(np.arange(36 * pads.sum()), pads.sum())
    row = np.repeat(np.arange(len(pads)), pads)[place]
    step = (place + 3 * sector) % 7
    gain = np.where(step == 0, 0, 0.5 + step / 8).astype(np.float32)
    return {"sector": sector, "row": row, "pad": place - (pads.cumsum() - pads)[row], "gain": gain}


@pytest.mark.parametrize("name", ["gain_map.root", "gain_map_regions.root", "gain_map_objectwise.root", None])
def test_a_gain_map_divides(digits, gains, name):
    factors = {**gains, "gain": 1 / np.where(gains["gain"] == 0, np.float32(1), gains["gain"])}
    finder = tpc.ClusterFinder(gain_map=O2 / name if name else gains)
    expected = tpc.cluster(digits, gain=factors).table
    assert not expected.equals(tpc.cluster(digits).table)
    assert finder.cluster(digits).table.equals(expected)
    assert pickle.loads(pickle.dumps(finder)).cluster(digits).table.equals(expected)


@pytest.mark.command_line
def test_gain_maps_on_the_command_line(digits, tmp_path):
    pq.write_table(digits, tmp_path / "d.parquet")
    given = ("tpc", "cluster", tmp_path / "d.parquet", "-o", tmp_path / "c.parquet")
    expected = tpc.cluster(digits, gain_map=O2 / "gain_map.root").table
    for words in (
        ("--gain-map", O2 / "gain_map.root"),
        ("--configKeyValues", f"GPU_global.gainCalibFile={O2}/gain_map.root"),
    ):
        command(*given, *words)
        assert pq.read_table(tmp_path / "c.parquet").equals(expected)
    assert "noise.root: it has no object GainMap or ccdb_object" in refusal(*given, "--gain-map", O2 / "noise.root")
    assert "not both" in refusal(*given, "--gain-map", O2 / "gain_map.root", "--gain", CASES / "gain_map/gain.csv.gz")
    assert "--gain-map" in refusal(*given, "--gain", O2 / "gain_map.root")
    (tmp_path / "cut.root").write_bytes((O2 / "gain_map.root").read_bytes()[:5000])
    assert "cut.root: the file is damaged or cut short" in refusal(*given, "--gain-map", tmp_path / "cut.root")


@pytest.mark.command_line
def test_the_preset_of_2026_has_o2s_edge_rule():
    case = CASES / "edge_2025_one_pad"
    found = command("tpc", "cluster", case / "digits.csv.gz", "--preset", "o2-2026", "--packed", "-o", "-")
    assert found.stdout == text_of(case / "clusters.csv.gz")


@pytest.mark.command_line
def test_other_components_keys_get_one_note():
    keys = (
        "keyval.output_dir=/dev/null; GPU_rec_tpc.cfQMaxCutoff=9;;GPU_rec_tpc.clustersShiftTimebins=2;"
        "GPU_proc.overrideClusterizerFragmentLen=-1;GPU_global.deviceType=HIP;GPU_proc_nn.nnInferenceDevice=ROCM;"
    )
    given = ("tpc", "cluster", CASES / "stages" / "digits.csv.gz", "-o", "-")
    done = command(*given, "--configKeyValues", keys)
    assert done.stdout == command(*given, "--set", "q_max_cutoff=9").stdout != command(*given).stdout
    assert done.stderr.count("warning") == 1
    assert "passed over 4 keys" in done.stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("GPU_rec_tpc.cfQMaxCutof=4", "nearest name is cfQMaxCutoff"),
        ("GPU_rec_tpc.cfSomethingNew=4", "no key GPU_rec_tpc.cfSomethingNew"),
        ("GPU_proc.disableTPCNoisyPadFiltr=1", "nearest name is disableTPCNoisyPadFilter"),
        ("GPU_proc_nn.nnThreshold=0.1", "nearest name is nnClassThreshold"),
        ("GPU_rec_tcp.cfQMaxCutoff=4", "not GPU_rec_tcp"),
        ("GPU_rec_tpc.cfQMaxCutoff=400", "from 0 to 255"),
        ("GPU_rec_tpc.cfQMaxCutoff", "is not KEY=VALUE"),
        ("GPU_proc_nn.applyNNclusterizer=1", "network_class.onnx"),
        ("GPU_proc_nn.applyNNclusterizer=1;GPU_proc_nn.nnLoadFromCCDB=1", "no CCDB"),
    ],
)
def test_a_wrong_key_of_ours_is_an_error(keys, words):
    with pytest.raises(InputError, match=words):
        tpc.ClusterFinder(configKeyValues=keys)


def test_an_ini_file_as_an_editor_saves_it(tmp_path):
    lines = [
        "\ufeff; Run 3",
        "[GPU_rec_tpc]",
        " cfQMaxCutoff = 7 ",
        "cfQTotCutoff=8",
        "cfInnerThreshold=1",
        "",
        "# Cut",
    ]
    (tmp_path / "o2.INI").write_text(
        "\r\n".join([*lines, "[GPU_global]", "overrideTPCTimeBinCur=50", "gainCalibFile="])
    )
    keys = "GPU_rec_tpc.cfQTotCutoff=9;GPU_rec_tpc.cfInnerThreshold=2"
    finder = tpc.ClusterFinder(config=tmp_path / "o2.INI", configKeyValues=keys, inner_threshold=3)
    assert (
        finder.settings
        == tpc.ClusterFinder(q_max_cutoff=7, q_tot_cutoff=9, inner_threshold=3, cut_time_bin=50).settings
    )
    (tmp_path / "o2.INI").write_text("\n".join([*lines, "hipTailFiltr=1"]))
    with pytest.raises(InputError, match=r"o2\.INI, line 8: there is no key"):
        tpc.ClusterFinder(config=tmp_path / "o2.INI")


@pytest.mark.command_line
def test_o2s_keys_choose_the_networks(tmp_path):
    files = [shutil.copy(NETWORKS / f"{name}.onnx", tmp_path) for name in ("classify3", "measure1", "measure2")]
    paths = f"GPU_proc_nn.nnClassificationPath={files[0]};GPU_proc_nn.nnRegressionPath={files[1]}:{files[2]}"
    keys, digits = f"GPU_proc_nn.applyNNclusterizer=1;{paths}", NETWORKS / "digits.csv.gz"
    expected = tpc.cluster(digits, classifier=files[0], regressor=files[1], pair_regressor=files[2]).table
    with pytest.warns(UserWarning, match="applyNNclusterizer is 0"):
        assert tpc.cluster(digits, configKeyValues=paths).table.equals(tpc.cluster(digits).table)
    assert sorted(map(str, Command.of("tpc").with_keywords({"configKeyValues": keys}).paths_read())) == files
    pickled = pickle.dumps(tpc.ClusterFinder(configKeyValues=keys))
    shutil.rmtree(tmp_path)
    assert pickle.loads(pickled).cluster(digits).table.equals(expected)


def test_the_cut_in_time_acts_on_pages_and_digits_alike(digits, tmp_path):
    tpc.encode(digits, tmp_path / "d.zs", format="row_12bit")
    early = digits.filter(pc.field("time") <= 30)
    for source in digits, tmp_path / "d.zs":
        with pytest.warns(UserWarning, match=f"left out {len(digits) - len(early):,} digits"):
            assert tpc.cluster(source, tpcCutTimeBin=30).table.equals(tpc.cluster(early).table)
    assert tpc.decode(tmp_path / "d.zs", tpcCutTimeBin=30).equals(early)


@pytest.mark.command_line
def test_the_tail_filter_adds_two_columns_and_cannot_be_packed(tmp_path):
    charges = [20, 60, 20, *[0] * 97, *[1023] * 80]
    digits = pa.table({"row": [3] * 180, "pad": [9] * 180, "time": range(180), "charge": charges})
    pq.write_table(digits, tmp_path / "d.parquet")
    given = ("tpc", "cluster", tmp_path / "d.parquet", "--configKeyValues", "GPU_rec_tpc.hipTailFilter=1")
    found = pyarrow.csv.read_csv(pa.py_buffer(command(*given, "-o", "-").stdout.encode()))
    # The last trigger is in the step from 160, and the level takes four bins after that to fall.
    expected = {"q_tot": [100, 65535], "tail_charge": [0, 80 * 1023], "tail_length": [0, 195 - 100]}
    assert found.select(list(expected)).to_pydict() == expected
    assert "hipTailFilter" in refusal(*given, "--packed", "-o", "-")
    assert "hipTailFilter" in refusal(*given, "-o", tmp_path / "c.root")
