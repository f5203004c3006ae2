"""Scores of charges, widths and savings, and the truth that Monte Carlo labels give."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import InputError, plots, tpc
from support import CASES, ROOT, command, refusal

O2_DIGITS = ROOT / "tests" / "data" / "o2" / "tpcdigits.root"
PLANE = {"row": range(30), "pads": [80] * 30}


@pytest.fixture(scope="module")
def frame():
    return tpc.simulate(geometry=PLANE, occupancy=0.12, time_bins=500, labels=True, seed=3)


def test_responses_of_known_clusters():
    """Five tracks of ten rows, whose clusters have 0.8 to 1.2 of the charge, and two loopers of which one is found."""
    row, track = np.tile(np.arange(10), 5), np.repeat(np.arange(5), 10)
    places = {"row": np.append(row, [0, 1]), "pad": np.full(52, 5.0), "time": np.append(10.0 * track, [90, 90])}
    charge = np.append(100.0 * (1 + row), [50, 50])
    truth = places | {"track": np.append(track, [5, 5]), "looper": np.arange(52) // 50, "charge": charge}
    truth |= {"q_max": np.full(52, 20.0), "sigma_pad": np.full(52, 0.5), "sigma_time": np.full(52, 1.0)}
    clusters = places | {"q_tot": charge * np.append(0.8 + 0.1 * track, [1, 1])}
    clusters = pa.table(clusters | {"sigma_pad": np.full(52, 0.75), "sigma_time": np.full(52, 0.5)})
    score = tpc.score(truth, clusters.slice(0, 51), baseline=clusters)
    expected = {
        **{"charge_response": 1, "charge_resolution": 0.2, "sigma_pad_response": 1.5, "sigma_time_response": 0.5},
        **{"dedx_resolution": 0.136, "looper_rejection": 0.5, "clusters_saved": 1 / 52},
    }
    assert {name: score[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert not expected.keys() - {"looper_rejection"} & tpc.score(truth, places).keys()


def test_wrong_charges_spoil_the_score(frame):
    clusters = tpc.cluster(frame.digits, geometry=PLANE).table
    flat = clusters.set_column(clusters.column_names.index("q_tot"), "q_tot", pa.array(np.ones(len(clusters))))
    good, bad = tpc.score(frame.truth, clusters), tpc.score(frame.truth, flat)
    assert good["charge_response"] == pytest.approx(1, abs=0.1)
    assert bad["charge_response"] < 0.05
    assert bad["dedx_resolution"] > 2 * good["dedx_resolution"]
    assert tpc.score(frame.truth, tpc.cluster(frame.digits, geometry=PLANE, packed=True)) == good


@pytest.mark.parametrize("neural", [False, True])
def test_labels_score_like_the_truth(frame, neural):
    clusters = tpc.cluster(frame.digits, geometry=PLANE, neural=neural)
    true, estimated = tpc.score(frame.truth, clusters), tpc.score(frame.digits, clusters, geometry=PLANE)
    for name, margin in {"efficiency": 0.02, "fake_rate": 0.02, "precise": 0.05, "charge_response": 0.06}.items():
        assert estimated[name] == pytest.approx(true[name], abs=margin), name


def test_labels_give_crossings_in_the_finders_charges():
    noise = -2
    digits = {"row": [0] * 5, "pad": [3, 4, 3, 9, 20], "time": [7, 7, 30, 7, 7], "charge": [40.0, 20, 30, 50, 60]}
    digits["labels"] = pa.array([[2**40], [2**40], [2**40], [5], [noise]])
    truth = tpc.truth_from_labels(digits, pedestal=10).to_pydict()
    assert (truth["track"], truth["looper"]) == ([0, 1, 1], [0, 1, 1])
    assert (truth["pad"], truth["time"]) == ([9, 3.25, 3], [7, 7, 30])
    assert (truth["charge"], truth["q_max"]) == ([40, 40, 20], [40, 30, 20])


def test_digits_without_labels_or_of_several_frames_are_refused(frame):
    with pytest.raises(InputError, match="no Monte Carlo labels"):
        tpc.truth_from_labels(frame.digits.drop(["labels"]), geometry=PLANE)
    entries = frame.digits.append_column("entry", pa.array(np.arange(len(frame.digits)) % 2))
    with pytest.raises(InputError, match="several time frames"):
        tpc.truth_from_labels(entries, geometry=PLANE)


@pytest.mark.command_line
def test_o2_digits_are_truth_enough(tmp_path):
    found, fewer = tmp_path / "clusters.root", tmp_path / "fewer.parquet"
    command("tpc", "cluster", O2_DIGITS, "-o", found)
    command("tpc", "cluster", O2_DIGITS, "--set", "q_max_cutoff=20", "-o", fewer)
    done = command("tpc", "score", O2_DIGITS, found, fewer, "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["efficiency"] > 0.6
    assert second["clusters_saved"] == pytest.approx(1 - second["clusters"] / first["clusters"])
    for digits in (O2_DIGITS, CASES / "mc_labels" / "digits.csv.gz"):
        assert second | {"clusters_saved": 0} == pytest.approx(tpc.score(digits, fewer, baseline=fewer))


@pytest.mark.command_line
def test_labels_on_another_pad_plane(frame, tmp_path):
    digits, plane, clusters = (tmp_path / f"{name}.parquet" for name in ("digits", "plane", "clusters"))
    pq.write_table(frame.digits, digits)
    pq.write_table(pa.table(PLANE), plane)
    pq.write_table(tpc.cluster(digits, geometry=plane).table, clusters)
    assert str(digits) in refusal("tpc", "score", digits, clusters)
    done = command("tpc", "score", digits, clusters, "--geometry", plane, "--json", "--plots", tmp_path / "a.png")
    assert json.loads(done.stdout) == pytest.approx(tpc.score(digits, clusters, geometry=plane))


def test_one_run_gives_efficiency_against_clusters_saved(frame):
    clusters = tpc.cluster(frame.digits, geometry=PLANE, neural=True, class_scores=True)
    curve = plots.tpc_curves(frame.truth, clusters)["clusters_saved"]
    saved = (curve.edges[:-1] + curve.edges[1:]) / 2
    assert curve.value[saved == 0] == pytest.approx(tpc.score(frame.truth, clusters)["efficiency"])
    threshold = np.quantile(clusters["score"], 0.2)
    stricter = tpc.cluster(frame.digits, geometry=PLANE, neural=True, class_threshold=float(threshold))
    score = tpc.score(frame.truth, stricter, baseline=clusters)
    assert score["clusters_saved"] == pytest.approx(0.2, abs=0.002)
    assert curve.value[saved == 20] == pytest.approx(score["efficiency"], abs=0.002)
    picture = plots.tpc_scores(
        frame.truth, {"classical": tpc.cluster(frame.digits, geometry=PLANE), "neural": clusters}
    )
    assert "clusters_saved" in [axes.get_label() for axes in picture.axes]
