import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import driftline
from driftline import tpc
from support import CASES

DIGITS = pd.read_csv(CASES / "stages" / "digits.csv.gz")
EXPECTED = pd.read_csv(CASES / "stages" / "clusters.csv.gz").to_dict("list")
COLUMNS = {name: DIGITS[name].to_numpy() for name in DIGITS}
SHUFFLED = DIGITS.sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "digits",
    [
        COLUMNS,
        {name: values[::-1] for name, values in COLUMNS.items()},
        SHUFFLED,
        SHUFFLED.astype({"row": "category"}),
        DIGITS.to_records(),
        pa.concat_tables([pa.table(COLUMNS).slice(100), pa.table(COLUMNS).slice(0, 100)]),
        ak.Array(COLUMNS),
        CASES / "stages" / "digits.csv.gz",
    ],
    ids=lambda digits: type(digits).__name__,
)
def test_every_kind_of_table(digits):
    assert pa.table(tpc.cluster(digits, preset="o2-2024", packed=True)).to_pydict() == EXPECTED


def test_arrow_takes_the_result_without_a_copy():
    clusters = tpc.cluster(COLUMNS)
    assert pa.table(clusters)["time"].chunk(0).buffers()[1].address == clusters["time"].ctypes.data
    assert len(clusters) == clusters.summary.clusters == len(EXPECTED["row"])


def test_labels_as_lists_and_stages():
    digits = {"row": [0] * 3, "pad": [10, 11, 12], "time": [5] * 3, "charge": [40, 9, 40], "labels": [[7], [8, 7], []]}
    gain = {"row": [0], "pad": [11], "gain": [2.0]}
    clusters = tpc.cluster(digits, gain=gain, dump=True)
    assert clusters.table["labels"].to_pylist() == [[7, 8], [8, 7]]
    assert clusters.stages["peaks_kept"]["pad"].to_pylist() == [10, 12]
    assert clusters.stages["digit_states"].to_pylist()[1] == {
        **{"sector": 0, "row": 0, "pad": 11, "time": 5, "corrected_charge": 18, "shared_charge": 9},
        **{"candidate": 0, "peak": 0, "near": 1, "split": 1},
    }
    assert len(tpc.cluster(digits, set={"cfQMaxCutoff": 40})) == len(tpc.cluster(digits, cfQTotCutoff=50)) == 0


def test_a_dense_view():
    array = np.zeros((40, 30), np.uint16)
    array[29, 10] = 130
    clusters = tpc.cluster(array[::-1, ::2], axes=("time", "pad"), pedestal=np.float32(30))
    assert (clusters["pad"][0], clusters["time"][0], clusters["q_tot"][0]) == (5, 10, 100)


def test_errors_and_warnings():
    with pytest.raises(driftline.InputError, match=r"digit 0 .* pad 66"):
        tpc.cluster({"row": [0], "pad": [66], "time": [0], "charge": [1]})
    with pytest.raises(driftline.InputError, match="do not make a table"):
        tpc.cluster({"row": [0], "pad": [1, 2]})
    with pytest.raises(ValueError, match="nearest name is charge_scale"):
        tpc.cluster(COLUMNS, chargescale=2)
    with pytest.warns(UserWarning, match="wrapped"):
        tpc.cluster({"row": [0], "pad": [6], "time": [300_000], "charge": [10]}, packed=True)
    assert len(tpc.cluster({name: [] for name in COLUMNS})) == 0


def test_simulate_and_score():
    geometry = {"row": range(10), "pads": [80] * 10}
    digits, truth = tpc.simulate(geometry=geometry, seed=3, occupancy=0.02, time_bins=2000)
    assert tpc.score(truth, tpc.cluster(digits, geometry=geometry))["efficiency"] > 0.85
