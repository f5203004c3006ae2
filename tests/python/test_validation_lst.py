"""The independent simulation and scorers of tracking, on a made-up barrel."""

import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from support import command
from validation_support import validation, write_short_barrel


@pytest.fixture(scope="module")
def geometry(tmp_path_factory):
    return write_short_barrel(tmp_path_factory.mktemp("geometry"))


def make_events(geometry, path, workload, events, *options, **how):
    arguments = ["--events", events, "--seed", 1, "--geometry", geometry, "--output", path, *options]
    validation("make_lst_events", workload, *arguments, **how)
    return path


def track(geometry, events, folder):
    command("lst", "track", events, "--geometry", geometry, "-o", folder / "candidates.parquet")
    return folder / "candidates.parquet"


@pytest.fixture(scope="module")
def muons(geometry, tmp_path_factory):
    return make_events(geometry, tmp_path_factory.mktemp("muons") / "muons.parquet", "muons", 12)


def agreed_scores(events, candidates):
    independent = json.loads(validation("score_tracks", events, candidates, "--json"))
    own = json.loads(command("lst", "score", events, candidates, "--json").stdout)
    for name, score in independent.items():
        assert score == pytest.approx(own[name], abs=1e-5), name  # One rounds to five places.
    return {name: score["value"] for name, score in independent.items()}


def flat(events, name):
    return pq.read_table(events)[name].combine_chunks().flatten()


def test_an_event_depends_only_on_the_seed_and_its_number(geometry, muons, tmp_path):
    first = pq.read_table(make_events(geometry, tmp_path / "first.parquet", "muons", 2))
    assert first == pq.read_table(muons).slice(0, 2)
    assert first["sim_pt"][0] != first["sim_pt"][1]


def test_the_two_scorers_agree_on_good_doubled_and_spoilt_candidates(geometry, muons, tmp_path):
    candidates = track(geometry, muons, tmp_path)
    table = pq.read_table(candidates)
    rows = table.to_pylist()
    doubled, spoilt = rows[::3], [row | {"hits": [hit ^ 1 for hit in row["hits"]][:3]} for row in rows[1::3]]
    pq.write_table(table.from_pylist(rows + doubled + spoilt, table.schema).sort_by("event"), candidates)
    scores = agreed_scores(muons, candidates)
    for name in ("efficiency_central_with_outer_hits", "fake_rate", "duplicate_rate", "invalid_rate"):
        assert 0 < scores[name] < 1


@pytest.mark.slow
def test_a_damaged_geometry_is_refused_by_line(tmp_path):
    modules = write_short_barrel(tmp_path) / "module_info_OT800_IT615.csv"
    modules.write_text(modules.read_text().replace(",96,", ",wide,", 1))
    arguments = ["muons", "--seed", 1, "--geometry", tmp_path, "--output", tmp_path / "events.parquet"]
    assert f"{modules}, line 2" in validation("make_lst_events", *arguments, code=2)
    assert not (tmp_path / "events.parquet").exists()


@pytest.mark.slow
def test_the_two_scorers_agree_on_compiled_pile_up_in_both_formats(geometry, tmp_path):
    events = make_events(geometry, tmp_path / "events.parquet", "ttbar", 3, "--pileup", 50, compiled=True)
    candidates = track(geometry, events, tmp_path)
    validation("parquet_to_ntuple", events, tmp_path / "events.root")
    scores = agreed_scores(events, candidates)
    assert scores == agreed_scores(tmp_path / "events.root", candidates)
    row = f"| {scores['efficiency_central_all_collisions']:.1%} ("
    assert row in validation("break_down_scores", events, candidates).splitlines()[2]


@pytest.mark.slow
def test_pulls_are_residuals_over_errors(geometry, muons, tmp_path):
    candidates, true_pt = track(geometry, muons, tmp_path), pq.read_table(muons)["sim_pt"].to_pylist()
    table = pq.read_table(candidates)
    rows = table.to_pylist()
    for row in rows:
        nearest = min(true_pt[row["event"]], key=lambda pt, row=row: abs(pt - row["pt"]))
        row.update(pt=1.02 * nearest, pt_error=0.01 * nearest)
    pq.write_table(table.from_pylist(rows, table.schema), candidates)
    medians = validation("fit_pulls", muons, candidates).split("\n\n")[1].splitlines()[2:]
    assert {line.split(" | ")[2] for line in medians} == {"2.00"}


@pytest.mark.slow
def test_a_worse_detector_moves_and_loses_whole_modules(muons, tmp_path):
    worse = tmp_path / "worse.parquet"
    validation("degrade_detector", muons, "--misalignment", 0.01, "--dead-modules", 0.3, "--seed", 1, "--output", worse)
    modules, left = (flat(events, "ph2_detId").to_numpy() >> 2 for events in (muons, worse))
    alive = np.isin(modules, left)
    assert np.array_equal(modules[alive], left)
    assert 0.55 < alive.mean() < 0.85
    assert flat(worse, "ph2_simHitIdx") == flat(muons, "ph2_simHitIdx").filter(alive)
    shift = flat(worse, "ph2_x").to_numpy() - flat(muons, "ph2_x").to_numpy()[alive]
    assert shift.std() == pytest.approx(0.01, rel=0.3)
    assert max(np.ptp(shift[left == module]) for module in left) < 2e-5  # the spacing of floats at 1 m


@pytest.mark.slow
def test_overlaid_events_keep_their_tracks(geometry, muons, tmp_path):
    validation("overlay_events", muons, "--output", tmp_path / "one.parquet")
    apart, together = (pq.read_table(track(geometry, events, tmp_path)) for events in (muons, tmp_path / "one.parquet"))
    assert set(together["event"].to_pylist()) == {0}
    assert sorted(together["pt"].to_pylist()) == sorted(apart["pt"].to_pylist())


@pytest.mark.slow
@pytest.mark.parametrize("words", [["overlay_events", "--output"], ["degrade_detector", "--seed", 1, "--output"]])
def test_an_input_is_never_overwritten(muons, words):
    assert "would be overwritten" in validation(words[0], muons, *words[1:], muons, code=2)
