"""Training the networks of tracking from hits alone, and the scores on TrackML's and ACTS's events."""

import numpy as np
import pytest

from driftline import InputError, silicon
from driftline.training.silicon import train
from driftline.training.silicon_samples import label, number_particles
from silicon_support import SILICON
from support import command


def samples_of(*lists):
    starts = np.cumsum([0, *map(len, lists)], dtype=np.uint32)
    return silicon.Samples(np.zeros((len(lists), 1), np.float32), starts, np.concatenate(lists).astype(np.uint32))


def test_labels_follow_the_truth():
    particles = number_particles(np.array([0, 0, 0] + [2**63] * 7 + [9] * 4, np.uint64))
    seeds = samples_of([3, 4, 5], [3, 4, 10], [0, 1, 2])
    assert label("seed_classifier", seeds, particles).answers.tolist() == [1, 0, 0]
    tracks = label("track_classifier", samples_of(range(3, 10), [3, 4, 5], [10, 11, 12, 0], [10, 11, 0, 1]), particles)
    assert tracks.answers[[0, 1, 3]].tolist() == [1, 0, 0]
    assert 0.5 < tracks.answers[2] < 1
    hits = samples_of([6, 3, 4, 5], [10, 3, 4, 5], [0, 3, 4, 5], [1, 0, 2, 10])
    assert label("hit_classifier", hits, particles).answers.tolist() == [1, 0, 0]


def test_networks_trained_on_one_seed_track_another(tmp_path):
    command("silicon", "simulate", "--events", "2", "--pileup", "100", "--seed", "41", "-o", tmp_path / "events")
    options = ["--geometry", "builtin", "--steps", "600", "--rounds", "1"]
    command("silicon", "train", tmp_path / "events", *options, "-o", tmp_path / "networks")
    events = silicon.simulate(seed=42, pileup=50)
    own = silicon.track(events, "builtin", networks=tmp_path / "networks")
    assert not own.table.equals(silicon.track(events, "builtin").table)
    scores = silicon.score(events, own)
    assert scores["score"] > 0.95
    assert scores["fake_rate_above_0.3_gev"] < 0.03


def test_too_few_samples_are_refused_and_leave_nothing(tmp_path):
    with pytest.raises(InputError, match="give more events"):
        train([silicon.simulate(pileup=0)], tmp_path / "networks", geometry="builtin", steps=10, report=str)
    assert not (tmp_path / "networks").exists()


@pytest.mark.skipif(not SILICON.exists(), reason="needs TrackML's and ACTS's events")
@pytest.mark.parametrize(("folder", "default", "fast"), [("trackml", 0.95, 0.941), ("acts", 0.94, 0.94)])
def test_the_scores_that_the_presets_are_meant_to_reach(folder, default, fast):
    events, field = SILICON / folder, SILICON / folder / "field.csv.gz"

    def scores_of(preset, **cuts):
        tracks = silicon.track(events, events / "detectors.csv.gz", field=field, preset=preset)
        return silicon.score(events, tracks, field=field, **cuts)

    usual = scores_of("default")
    assert usual["score"] > default
    assert usual["efficiency_above_1_gev"] > 0.99
    assert usual["fake_rate_above_0.3_gev"] < 0.03
    assert scores_of("fast")["score"] > fast
    clean = scores_of("clean", min_hits=9, max_eta=2.5)
    assert clean["efficiency_above_1_gev"] > 0.99
    assert clean["fake_rate_above_0.3_gev"] < 0.002
