"""Targets, training from labels, and networks on data that they did not learn."""

import json
import warnings

import numpy as np
import onnx
import pyarrow.parquet as pq
import pytest

from driftline import InputError, tpc
from support import ROOT, SHARED, command, needs_shared
from validation_support import validation

PLANE = {"row": range(20), "pads": [80] * 20}


def test_windows_give_targets():
    digits = {"row": [0, 0], "pad": [5, 20], "time": [10, 10], "charge": [50.0, 20.0]}
    truth = {"row": [0, 0], "pad": [6.0, 5.25], "time": [10.5, 10], "q_max": [30.0, 40], "looper": [1, 0]}
    truth |= {"sigma_pad": [0.5, 0.75], "sigma_time": [1, 1.5], "charge": [100.0, 200]}
    windows = tpc.windows(digits, truth=truth)
    assert windows.targets[0, :2].tolist() == [[0.25, 0, 0.75, 1.5, 4], [1, 0.5, 0.5, 1, 2]]
    assert np.isnan(windows.targets[0, 2]).all()
    assert np.isnan(windows.targets[1]).all()
    peaks = windows.peaks.to_pydict()
    assert (peaks["crossings"], peaks["wanted_0"], peaks["wanted_1"]) == ([2, 0], [True, False], [False, False])
    with pytest.raises(InputError, match="truth="):
        _ = tpc.windows(digits).targets


def test_the_shaper_lengthens_pulses_and_keeps_their_charge():
    short, long = (tpc.simulate(geometry=PLANE, time_bins=600, diffusion=0, shaping=factor).truth for factor in (1, 3))
    assert np.median(long["sigma_time"]) == pytest.approx(3 * 0.8 * np.sqrt(5) / 4, rel=0.15)
    assert np.median(long["charge"]) == pytest.approx(np.median(short["charge"]), rel=0.2)


def test_pad_gains_vary():
    def spread(**settings):
        digits = tpc.simulate(geometry={"row": [0], "pads": [60]}, occupancy=0.3, time_bins=3000, **settings).digits
        pad, charge = np.asarray(digits["pad"]), np.asarray(digits["charge"])
        return np.std([np.log(np.quantile(charge[pad == number], 0.8)) for number in range(5, 55)])

    assert spread(pad_gain_spread=0.4) > 2 * spread()


@pytest.mark.parametrize("shared_layers", [False, True])
def test_networks_learn_from_labels_and_know_foreign_data(shared_layers, tmp_path):
    training = pytest.importorskip("driftline.training.tpc")
    digits = tpc.simulate(geometry=PLANE, occupancy=0.2, time_bins=1000, labels=True).digits
    options = {"hidden": [24], "steps": 300, "window_rows": 1, "window_pads": 2, "window_times": 2}
    training.train([training.Frame(digits, geometry=PLANE)], tmp_path, shared_layers=shared_layers, **options)
    digits, truth = tpc.simulate(geometry=PLANE, occupancy=0.2, time_bins=500, seed=2)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        classical, neural = (
            tpc.score(truth, tpc.cluster(digits, geometry=PLANE, networks=networks)) for networks in ("none", tmp_path)
        )
    assert neural["precise"] > classical["precise"]
    assert neural["charge_response"] == pytest.approx(1, abs=0.1)
    foreign = tpc.simulate(geometry=PLANE, occupancy=0.2, time_bins=500, shaping=2).digits
    with pytest.warns(UserWarning, match="far from what the networks learned.*digits per peak"):
        tpc.cluster(foreign, geometry=PLANE, networks=tmp_path)


def test_a_bad_range_in_the_metadata_is_refused(tmp_path):
    model = onnx.load(ROOT / "models" / "tpc" / "regressor.onnx")
    onnx.helper.set_model_props(model, {p.key: p.value for p in model.metadata_props} | {"driftline.sigma_pad": "wide"})
    onnx.save(model, tmp_path / "regressor.onnx")
    with pytest.raises(InputError, match=r"regressor\.onnx.*driftline\.sigma_pad"):
        tpc.ClusterFinder(networks=tmp_path)


@pytest.mark.command_line
def test_o2_digits_are_enough_to_train(tmp_path):
    pytest.importorskip("torch")
    digits = ROOT / "tests" / "data" / "o2" / "tpcdigits.root"
    done = command("tpc", "train", digits, "--steps", 10, "--hidden", 8, "--set", "window_rows=0", "-o", tmp_path)
    assert f"{digits}, held out" in done.stdout + done.stderr
    assert len(list(tmp_path.glob("*.onnx"))) == 3


@needs_shared
@pytest.mark.filterwarnings("ignore:most pulses are too long")
def test_shipped_networks_travel_to_sphenix(tmp_path):
    wedges, arguments = sorted((SHARED / "tpc" / "sphenix").glob("wedge*.npy.gz")), []
    for flag, neural in (("--clusters", True), ("--baseline", False)):
        finder = tpc.ClusterFinder(pedestal=74.5, disable_noisy_pad_filter=True, neural=neural)
        arguments.append(flag)
        for wedge in wedges:
            arguments.append(tmp_path / f"{neural}_{wedge.stem}.parquet")
            pq.write_table(finder.cluster(wedge, axes="pad,time,row").table, arguments[-1])
    score = json.loads(validation("score_wedges", *wedges, *arguments, "--json"))
    assert 0.85 < score["held_charge"] < 1.05
    assert 0.9 < score["least_row_ratio"] < score["most_row_ratio"] < 1.1
