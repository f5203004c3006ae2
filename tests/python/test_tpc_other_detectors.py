"""Positions in cm, the picture of tracks, and long pulses."""

import warnings

import numpy as np
import pyarrow.parquet as pq
import pytest

from driftline import InputError, plots, tpc
from support import command, refusal

ONE_DIGIT = {"row": [0], "pad": [12], "time": [100], "charge": [50]}
PLANE = {"row": [0, 1], "pads": [20, 20], "x": [0.0, 1.0], "pad_width": [0.2, 0.2]}


def position_of(**options):
    return [tpc.cluster(ONE_DIGIT, cm=True, **options)[name][0] for name in "xyz"]


def test_positions_in_cm():
    assert position_of() == pytest.approx([85.225, (12 - 32.5) * 0.416, 100 * 2.58 * 0.199606], rel=1e-5)
    assert position_of(geometry=PLANE, drift_velocity=8, time_bin_length=0.05) == pytest.approx([0, 0.5, 40])


def test_no_length_is_guessed():
    with pytest.raises(InputError, match="need drift_velocity and time_bin_length"):
        position_of(geometry=PLANE, drift_velocity=8)
    for column in ("x", "pad_width"):
        with pytest.raises(InputError, match=f"has no {column}"):
            position_of(geometry={**PLANE, column: [0.0, 0.0]}, drift_velocity=8, time_bin_length=0.05)
    with pytest.warns(UserWarning, match="idle: cm is false"):
        tpc.cluster(ONE_DIGIT, drift_velocity=8)


@pytest.mark.command_line
def test_positions_and_tracks_on_the_command_line(tmp_path):
    digits = tpc.simulate(occupancy=0.01, time_bins=200).digits
    pq.write_table(digits, path := tmp_path / "d.parquet")
    command("tpc", "cluster", path, "--cm", "--drift-velocity", 2.6, "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").equals(tpc.cluster(digits, cm=True, drift_velocity=2.6).table)
    assert "float output" in refusal("tpc", "cluster", path, "--cm", "--packed", "-o", "-")
    command("tpc", "show", path, "--tracks", "--times", "20:150", "--rebin-time", 2, "-o", tmp_path / "t.png")
    assert (tmp_path / "t.png").stat().st_size > 10_000
    assert "--tracks" in refusal("tpc", "show", path, "--tracks", "--row", 3, "-o", tmp_path / "t.png")


def test_the_picture_shows_each_cluster_in_both_views():
    digits = tpc.simulate(occupancy=0.005, time_bins=100).digits
    found = tpc.cluster(digits, cm=True)
    plane, drift = plots.tpc_tracks(digits, times=(0, 100)).axes[:2]
    assert np.array_equal(plane.collections[0].get_offsets(), np.column_stack([found["x"], found["y"]]))
    assert np.array_equal(drift.collections[0].get_offsets(), np.column_stack([found["x"], found["z"]]))


def pulses(width):
    """400 apart from each other, as a dense array by time and pad."""
    centres = 30 + 60 * np.arange(400) + np.random.default_rng(1).uniform(0, 8, 400)
    along = np.exp(-(((np.arange(24_100)[:, None] - centres) / width) ** 2) / 2).sum(1)
    return np.round(along[:, None] * [0, 0, 30, 100, 30, 0, 0]), centres


@pytest.mark.parametrize("width", [2, 4])
def test_long_pulses_keep_their_charge_once_rebinned(width):
    array, centres = pulses(width)
    with pytest.warns(UserWarning, match="--rebin-time"):
        assert tpc.cluster(array, axes="time,pad")["q_tot"].sum() < 0.8 * array.sum()
    with warnings.catch_warnings(action="error"):
        found = tpc.cluster(array, axes="time,pad", rebin_time=width)
        tpc.cluster(pulses(1)[0], axes="time,pad")
    assert found["q_tot"].sum() > 0.97 * array.sum()
    # The window's ends pull each centre towards its peak, but none in one direction.
    assert found["time"] == pytest.approx(centres, abs=0.1 * width)
    assert np.mean(found["time"] - centres) == pytest.approx(0, abs=0.01 * width)
