"""Pictures are checked by what their axes hold, and curves against the scores."""

import itertools
import json
import os
import subprocess
import sys

import matplotlib
import matplotlib.image
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from matplotlib.collections import EllipseCollection

from driftline import InputError, lst, plots, tpc
from support import ROOT, SHARED, command, needs_shared, refusal

PLANE = {"row": [0, 1, 2], "pads": [20, 24, 28]}


@pytest.fixture(scope="module")
def events():
    return lst.simulate("pileup", pileup=10, events=3, seed=4)


@pytest.fixture(scope="module")
def candidates(events):
    """With fakes, duplicates, and one that breaks the rules of its type below the threshold."""
    found = lst.track(events, networks="none").table.select(["event", "type", "seed", "hits", "pt", "eta", "phi"])
    invalid = {**found.slice(0, 1).to_pylist()[0], "type": "T5", "seed": -1, "hits": [0], "pt": 0.3}
    return pa.concat_tables([found, found.slice(0, 20), pa.Table.from_pylist([invalid], found.schema)])


@pytest.fixture(scope="module")
def frame():
    return tpc.simulate(occupancy=0.15, time_bins=100, seed=2)


@pytest.fixture(scope="module")
def two_humps():
    """In row 1: a cluster at pad 5 whose tail rises to a second peak, another at pad 15, and a noisy pad 20."""
    cells = {(pad, time): 20.0 for pad in (4, 5, 6, 14, 15, 16) for time in (9, 10, 11)}
    cells |= {(5, 10): 80.0, (5, 12): 21.0, (15, 10): 50.0} | {(20, time): 5.0 for time in range(400)}
    pads, times = zip(*cells, strict=True)
    return {"row": [1] * len(cells), "pad": pads, "time": times, "charge": list(cells.values())}


def overall(curve, bins=slice(None)):
    return np.nansum((curve.value * curve.count)[bins]) / curve.count[bins].sum()


def drawn(axes, label):
    return next(artist for artist in [*axes.collections, *axes.patches] if artist.get_label() == label)


def points(axes, result):
    return axes.containers[result].lines[0].get_ydata().astype(float)


def test_tracking_curves_add_up_to_the_scores(events, candidates):
    score, curves = lst.score(events, candidates), plots.lst_curves(events, candidates)
    for name in ("efficiency", "fake_rate", "duplicate_rate"):
        assert 0 < score[name] < 1
        assert overall(curves[f"{name}_eta"]) == pytest.approx(score[name])
        against_pt = curves[f"{name}_pt"]
        assert overall(against_pt, against_pt.edges[:-1] >= 0.9) == pytest.approx(score[name])
    edges = curves["efficiency_radius"].edges
    by_radius = [score[f"efficiency_radius_{low:g}_{high:g}"] for low, high in itertools.pairwise(edges)]
    np.testing.assert_allclose(curves["efficiency_radius"].value, by_radius)
    by_type = [score[f"fake_rate_{name}"] for name in ("pT5", "pT3", "T5", "T4", "pLS")]
    np.testing.assert_allclose(curves["fake_rate_type"].value, by_type)
    assert overall(curves["duplicate_rate_radius"]) == pytest.approx(score["duplicate_rate"] / (1 - score["fake_rate"]))
    everyone = plots.lst_curves(events, candidates, all_collisions=True)["efficiency_radius"]
    assert everyone.value[0] == pytest.approx(score["efficiency_central_all_collisions"])


@pytest.mark.parametrize("with_digits", [False, True])
def test_cluster_curves_add_up_to_the_scores(frame, with_digits):
    clusters = tpc.cluster(frame.digits, packed=True)
    score = tpc.score(frame.truth, clusters)
    curves = plots.tpc_curves(frame.truth, clusters, digits=frame.digits if with_digits else None)
    for name in ("efficiency", "fake_rate"):
        assert overall(curves[name]) == pytest.approx(score[name])
    assert curves["fake_rate"].count.sum() == score["clusters"]
    for name in ("pad_error", "time_error"):
        assert overall(curves[name]) == pytest.approx(score[name], rel=0.02)


def test_rates_errors_and_occupancy_of_a_known_frame():
    """Row 0 has a tenth of its cells lit and loses 1 of 4 crossings; row 1 has half lit and loses none."""
    lit = [
        (row, pad, time)
        for row, step in ((0, 10), (1, 2))
        for pad in range(10)
        for time in range(pad % step, 100, step)
    ]
    digits = dict(zip(("row", "pad", "time"), zip(*lit, strict=True), strict=True))
    truth = {"row": [0] * 4 + [1] * 4, "pad": [5.0] * 8, "time": [10.0, 30, 50, 70] * 2, "q_max": [20.0] * 8}
    clusters = {"row": truth["row"][1:], "pad": [5.25] * 3 + [4.5] * 4, "time": truth["time"][1:]}
    curves = plots.tpc_curves(truth, clusters, digits=digits)
    efficiency = curves["efficiency"]
    sparse, dense = np.flatnonzero(efficiency.count)
    assert efficiency.edges[sparse] <= 10 <= efficiency.edges[sparse + 1]
    assert efficiency.edges[dense] <= 50 <= efficiency.edges[dense + 1]
    # Wilson's bounds are the roots of n (k/n - p)^2 = p (1 - p).
    assert [efficiency.low[sparse], efficiency.value[sparse], efficiency.high[sparse]] == pytest.approx(
        [0.5, 0.75, 0.9]
    )
    assert [efficiency.low[dense], efficiency.value[dense], efficiency.high[dense]] == pytest.approx([0.8, 1, 1])
    assert curves["pad_error"].value[[sparse, dense]].tolist() == [0.25, 0.5]


def test_an_overlay_draws_the_curves_and_their_ratio_to_the_first(events, candidates):
    results = {"all": candidates, "half": candidates.take(np.arange(0, len(candidates), 2))}
    main, ratio = plots.lst_scores(events, results, panels=["efficiency_eta"]).axes
    first, second = (plots.lst_curves(events, result)["efficiency_eta"].value for result in results.values())
    np.testing.assert_array_equal([points(main, 0), points(main, 1)], [first, second])
    np.testing.assert_allclose(points(ratio, 1), second / np.where(first > 0, first, np.nan))


def test_a_dict_of_columns_is_one_result(frame):
    clusters = tpc.cluster(frame.digits)
    picture = plots.tpc_scores(frame.truth, {name: clusters[name] for name in ("row", "pad", "time")})
    assert len(picture.axes) == 6
    assert not picture.legends


def test_a_row_shows_charges_peaks_ellipses_and_noisy_pads(two_humps):
    truth = {"row": [1, 2], "pad": [5.1, 7.0], "time": [10.2, 10.0], "q_max": [80, 80]}
    axes = plots.tpc_row(two_humps, 1, times=(5, 19), truth=truth, geometry=PLANE).axes[0]
    assert axes.images[0].get_array().shape == (15, 24)
    assert axes.images[0].get_array()[10 - 5, 5] == 80
    assert drawn(axes, "Peak").get_offsets().tolist() == [[5, 10], [15, 10]]
    assert drawn(axes, "Dropped peak").get_offsets().tolist() == [[5, 12]]
    assert drawn(axes, "True crossing").get_offsets().tolist() == [[5.1, 10.2]]
    assert drawn(axes, "Noisy pad").get_x() == 19.5
    clusters = tpc.cluster(two_humps, geometry=PLANE)
    ellipses = next(artist for artist in axes.collections if isinstance(artist, EllipseCollection))
    np.testing.assert_array_equal(ellipses.get_offsets().T, [clusters["pad"], clusters["time"]])
    np.testing.assert_allclose(ellipses.get_heights(), 4 * clusters["sigma_time"])


def test_a_sector_shows_occupancy_and_rings_the_noisy_pad(two_humps):
    plane = plots.tpc_sector(two_humps, geometry=PLANE).axes[0]
    occupancy = plane.images[0].get_array()
    assert occupancy.count(axis=1).tolist() == PLANE["pads"]
    assert occupancy[1].compressed()[[5, 20]].tolist() == [1, 100]
    assert drawn(plane, "Noisy pads: 1").get_offsets().tolist() == [[20 - 11.5, 1]]


def test_an_event_shows_each_candidate_through_its_hits(events):
    found = lst.track(events).table
    own = [row for row in found.to_pylist() if row["event"] == 1 and row["pt"] >= 1]
    x, y, z = (np.array(events[f"ph2_{axis}"][1].as_py()) for axis in "xyz")
    for given in (found, None):
        front, side = plots.lst_event(events, given, event=1, above_pt=1).axes
        assert len(side.lines[0].get_xdata()) == len(z)
        for kind in ("pT5", "pT3", "T5", "T4", "pLS"):
            assert len(drawn(front, kind).get_segments()) == sum(row["type"] == kind for row in own)
        hits = next(row["hits"] for row in own if row["type"] == "pT5")
        np.testing.assert_allclose(drawn(front, "pT5").get_segments()[0][2:].T, [x[hits], y[hits]], rtol=1e-6)
        np.testing.assert_allclose(drawn(side, "pT5").get_segments()[0][2:].T, [z[hits], np.hypot(x, y)[hits]], 1e-6)


def test_a_picture_shows_inline_saves_and_leaves_the_style_alone(two_humps, tmp_path):
    before = dict(matplotlib.rcParams)
    picture = plots.tpc_sector(two_humps, geometry=PLANE)
    assert picture._repr_png_().startswith(b"\x89PNG")
    picture.save(tmp_path / "sector.PDF")
    assert (tmp_path / "sector.PDF").read_bytes().startswith(b"%PDF")
    assert dict(matplotlib.rcParams) == before

    picture.text(0, 0, r"$\broken$")
    with pytest.raises(ValueError, match="broken"):
        picture.save(tmp_path / "sector.PDF")
    assert [path.read_bytes()[-6:] for path in tmp_path.iterdir()] == [b"%%EOF\n"]


@pytest.mark.filterwarnings("error")
def test_no_entries_make_an_empty_picture(frame):
    nothing = frame.truth.slice(0, 0)
    picture = plots.tpc_scores(nothing, {"a": nothing, "b": nothing}, panels=["pad_residual"])
    assert picture._repr_png_()
    assert [text.get_text() for text in picture.axes[0].texts] == ["No entries"]


def test_what_cannot_be_drawn_is_refused(two_humps, events, candidates):
    for cause, options in {
        "no row 3; the rows are 0 to 2": {"row": 3},
        "sector 4 has no digits; these have: 0": {"row": 1, "sector": 4},
        "9 to 2 is no range of time bins": {"row": 1, "times": (9, 2)},
        "at most 10,000,000 cells": {"row": 1, "times": (0, 10**9)},
    }.items():
        with pytest.raises(InputError, match=cause):
            plots.tpc_row(two_humps, geometry=PLANE, **options)
    with pytest.raises(InputError, match="no event 3 among 3"):
        plots.lst_event(events, candidates, event=3)
    other_tracker = lst.TrackFinder().modules().slice(0, 100)
    with pytest.raises(InputError, match=r"event 2: outer hit \d+ has the detId"):
        plots.lst_event(events, event=2, geometry=other_tracker)
    with pytest.raises(InputError, match="candidate 0 names a hit or seed"):
        plots.lst_event(events, {**candidates.slice(0, 1).to_pydict(), "hits": [[10**7]]})
    with pytest.raises(InputError, match="no panel 'purity'; there are efficiency_pt"):
        plots.lst_scores(events, candidates, panels=["purity"])


def test_score_prints_each_result_and_draws_their_names_as_text(tmp_path):
    truth, odd = tmp_path / "truth.parquet", tmp_path / "_a $\\b^$.csv"
    command("tpc", "simulate", "--time-bins", 50, "-o", tmp_path / "digits.parquet", "--truth", truth)
    command("tpc", "cluster", tmp_path / "digits.parquet", "-o", odd)
    done = command("tpc", "score", truth, truth, odd, "--json", "--panel", "efficiency", "--plots", tmp_path / "a.svg")
    perfect, found = (json.loads(line)["efficiency"] for line in done.stdout.splitlines())
    assert perfect == 1 > found
    drawing = (tmp_path / "a.svg").read_text()
    for text in ("Toy simulation", "truth.parquet", odd.name):
        assert f"<!-- {text} -->" in drawing


def test_show_writes_a_picture_and_never_replaces_an_input(two_humps, tmp_path):
    digits = tmp_path / "digits.parquet"
    pq.write_table(pa.table(two_humps), digits)
    command("tpc", "show", digits, "--row", 1, "--set", "q_max_cutoff=4", "--dpi", 40, "-o", tmp_path / "row.png")
    assert matplotlib.image.imread(tmp_path / "row.png").shape[:2] == (248, 400)
    assert "would overwrite" in refusal("tpc", "show", digits, "-o", digits)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["digits.parquet", "row.png"]


def test_a_missing_matplotlib_is_named(tmp_path):
    (tmp_path / "matplotlib.py").write_text("raise ModuleNotFoundError(name='matplotlib')")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    words = ["driftline", "tpc", "show", "digits.csv", "-o", tmp_path / "a.png"]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    assert done.stderr == "driftline: error: pictures need Matplotlib; run: pip install matplotlib\n"


@pytest.mark.slow
def test_the_example_tracks_and_plots(tmp_path):
    example = [sys.executable, ROOT / "examples" / "track_efficiency.py", tmp_path / "efficiency.pdf"]
    lines = subprocess.check_output(example, text=True).splitlines()
    assert [float(line.split()[2].rstrip("%,")) > 70 for line in lines] == [True, True]
    assert (tmp_path / "efficiency.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_bad_options_and_files_are_refused(frame, tmp_path):
    truth, picture = tmp_path / "truth.parquet", tmp_path / "a.png"
    pq.write_table(frame.truth, truth)
    (tmp_path / "damaged.root").write_bytes(b"root" + bytes(500))
    assert "once for each result" in refusal("tpc", "score", truth, truth, truth, "--label", "x", "--plots", picture)
    assert "the same name" in refusal("tpc", "score", truth, truth, truth, "--plots", picture)
    assert "need --row" in refusal("tpc", "show", truth, "--times", "1:5", "-o", picture)
    assert "needs the extension .png" in refusal("tpc", "show", truth, "-o", tmp_path / "a.jpg")
    for name in ("absent.root", "damaged.root"):
        assert name in refusal("lst", "show", tmp_path / name, "-o", picture)
    assert not picture.exists()


@pytest.mark.slow
@needs_shared
def test_root_files_go_in_as_they_are(tmp_path):
    samples, geometry = SHARED / "lst" / "samples", SHARED / "lst" / "geometry"
    muons, ours = samples / "muons.root", tmp_path / "ours.root"
    command("lst", "track", muons, "--geometry", geometry, "-o", ours)
    scores = command(
        "lst", "score", muons, samples / "muons_lst.parquet", ours, "--json", "--plots", tmp_path / "a.png"
    )
    efficiency = json.loads(scores.stdout.splitlines()[1])["efficiency"]
    curve = plots.lst_curves(muons, ours)["efficiency_eta"]
    assert (overall(curve), curve.count.sum()) == pytest.approx((efficiency["value"], efficiency["n"]))
    command("lst", "show", muons, ours, "--event", 99, "--geometry", geometry, "-o", tmp_path / "b.png")
    command("tpc", "show", ROOT / "tests" / "data" / "o2" / "tpcdigits.root", "-o", tmp_path / "c.png")
    assert [matplotlib.image.imread(tmp_path / f"{name}.png").std() > 0 for name in "abc"] == [True] * 3


@pytest.mark.slow
def test_the_demo_ends_with_a_table_and_three_pictures(tmp_path):
    lines = subprocess.check_output(["bash", ROOT / "examples" / "demo.sh", tmp_path], text=True).splitlines()
    efficiencies = [float(line.split()[-2].rstrip("%")) for line in lines if line.endswith("%")]
    assert [efficiency > 80 for efficiency in efficiencies] == [True] * 4
    assert [matplotlib.image.imread(line.strip()).std() > 0 for line in lines[-3:]] == [True] * 3
