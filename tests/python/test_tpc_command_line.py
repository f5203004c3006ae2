import contextlib
import json
import os
import pty
import subprocess
import tomllib

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from support import CASES, ROOT, command, refusal

pytestmark = pytest.mark.command_line

DIGITS = CASES / "stages" / "digits.csv.gz"
LABELLED = CASES / "mc_labels" / "digits.csv.gz"


@pytest.mark.parametrize("digits", [DIGITS, CASES / "empty" / "digits.csv.gz"])
def test_formats_agree_and_floats_are_the_packed_values(digits, tmp_path):
    for name in ("c.parquet", "c.csv.gz", "c.npy"):
        command("tpc", "cluster", digits, "--preset", "o2-2024", "-o", tmp_path / name)
    floats = pd.read_parquet(tmp_path / "c.parquet")
    pd.testing.assert_frame_equal(pd.DataFrame(np.load(tmp_path / "c.npy")), floats)
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "c.csv.gz", dtype=dict(floats.dtypes)), floats, check_exact=True
    )
    packed = pd.read_csv(digits.with_name("clusters.csv.gz"))
    for name, steps in (("pad", 64), ("time", 64), ("sigma_pad", 32), ("sigma_time", 32)):
        assert list(floats[name] * steps) == list(packed[f"{name}_packed"])


def test_later_sources_of_settings_win_and_parquet_records_them(tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text("cfEdgeTwoPads = 0\ncfQMaxCutoff = 5\nclustersShiftTimebinsClusterizer = 2.3\n")
    options = ["--set", "q_max_cutoff=7", DIGITS, "--config", config, "--preset", "o2-2024"]
    command("tpc", "cluster", *options, "-o", tmp_path / "first.parquet")
    metadata = pq.read_schema(tmp_path / "first.parquet").metadata
    assert metadata[b"driftline.format_version"] == b"1"
    settings = tomllib.loads(metadata[b"driftline.settings"].decode())
    assert settings.items() >= {"edge_rule": 0, "q_max_cutoff": 7, "noisy_blind_spots": True, "time_shift": 2.3}.items()

    config.write_bytes(metadata[b"driftline.settings"])
    command("tpc", "cluster", DIGITS, "--config", config, "-o", tmp_path / "again.parquet")
    assert (tmp_path / "again.parquet").read_bytes() == (tmp_path / "first.parquet").read_bytes()


@pytest.mark.parametrize(("name", "read"), [("c.csv", pd.read_csv), ("c.parquet", pd.read_parquet)])
def test_several_inputs_are_told_apart(name, read, tmp_path):
    odd = tmp_path / 'a, "b".csv.gz'
    odd.write_bytes(DIGITS.read_bytes())
    command("tpc", "cluster", odd, LABELLED, "--preset", "o2-2024", "-o", tmp_path / name)
    counts = [len(pd.read_csv(digits.with_name("clusters.csv.gz"))) for digits in (DIGITS, LABELLED)]
    assert list(read(tmp_path / name)["file"]) == [str(odd)] * counts[0] + [str(LABELLED)] * counts[1]


def test_own_geometry_with_pedestals_by_pad(tmp_path):
    (tmp_path / "rows.csv").write_text("row,pads\n" + "".join(f"{row},{row + 300}\n" for row in range(300)))
    (tmp_path / "pedestals.csv").write_text("sector,row,pad,pedestal\n40,299,500,70\n")
    (tmp_path / "digits.csv").write_text("sector,row,pad,time,charge\n40,299,500,9,100\n40,299,501,9,4\n")
    options = ["--geometry", tmp_path / "rows.csv", "--pedestal", tmp_path / "pedestals.csv", "--threshold", 5]
    done = command("tpc", "cluster", tmp_path / "digits.csv", *options, "-o", "-")
    assert done.stdout.splitlines()[1:] == ["40,299,500,9,0,0,30,30,8"]
    assert done.stderr.startswith("1 cluster from 2 digits; 1 suppressed digit (")


def test_the_pad_plane_as_a_table_gives_the_same_clusters(tmp_path):
    assert command("tpc", "geometry", "-o", tmp_path / "rows.csv").stderr.startswith("152 rows with 14560 pads")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert rows.iloc[63].tolist() == [63, 76, 4, 1, 135.2, 0.6, 1.0]
    options = ["tpc", "cluster", DIGITS, "--neural", "-o", "-"]
    assert command(*options, "--geometry", tmp_path / "rows.csv").stdout == command(*options).stdout


def test_quiet_keeps_only_warnings(tmp_path):
    assert command("tpc", "cluster", DIGITS, "--quiet", "-o", "-").stderr == ""
    late = tmp_path / "late.csv"
    late.write_text("row,pad,time,charge\n0,5,300000,20\n")
    assert "wrapped at time bin 262144" in command("tpc", "cluster", late, "--quiet", "--packed", "-o", "-").stderr


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(["driftline", "tpc", "cluster", DIGITS, "-o", tmp_path / "c.csv"], stderr=terminal):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"% finding" in shown
    assert b" clusters from " in shown.rsplit(b"\033[K")[-1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "cfQMaxCutoff"], "NAME=VALUE"),
        (["--preset", "o2"], "o2-2024"),
        (["--backend", "abacus"], "no back end 'abacus'"),
        (["--instruction-set", "mmx"], "not available"),
        (["--config", "absent.toml"], "absent.toml: no such file"),
        (["--threads", "-1"], "--threads"),
        (["--colour"], "--colour"),
    ],
)
def test_bad_usage(options, cause):
    assert cause in refusal("tpc", "cluster", DIGITS, "-o", "-", *options)


def test_unusable_outputs(tmp_path):
    digits = tmp_path / "digits.csv.gz"
    digits.write_bytes(LABELLED.read_bytes())
    assert "overwrite" in refusal("tpc", "cluster", digits, "-o", digits)
    assert "folder does not exist" in refusal("tpc", "cluster", digits, "-o", tmp_path / "absent" / "c.csv")
    assert "cannot hold the column labels" in refusal("tpc", "cluster", digits, "-o", tmp_path / "c.npy")
    assert list(tmp_path.iterdir()) == [digits]
    command("tpc", "cluster", digits, "--no-labels", "-o", tmp_path / "c.npy")


def test_simulate_cluster_score_and_bench(tmp_path):
    digits, truth, clusters = (tmp_path / name for name in ("digits.parquet", "truth.csv", "clusters.npy"))
    options = ["--time-bins", 300, "--occupancy", 0.02, "--sectors", "2,5", "--noisy-pads", 2, "--labels"]
    command("tpc", "simulate", *options, "-o", digits, "--truth", truth)
    assert (
        " noisy pads"
        in command(
            "tpc", "cluster", digits, "--packed", "--no-labels", "--set", "noisy_run_length=25", "-o", clusters
        ).stderr
    )
    assert json.loads(command("tpc", "score", truth, clusters, "--json").stdout)["efficiency"] > 0.85
    bench = json.loads(command("tpc", "bench", digits, "--json", "--passes", 1, "--seconds", 0).stdout)
    assert bench["items"] == pq.read_metadata(digits).num_rows
    assert {"peaks", "moments"} < bench["stages"].keys()


def test_the_manual_lists_the_declared_settings():
    assert command("tpc", "settings").stdout in (ROOT / "docs" / "tpc-settings.md").read_text()
