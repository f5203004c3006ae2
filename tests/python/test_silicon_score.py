"""The scores, against the independent script's and against pulls that are known."""

import json

import numpy as np
import pandas as pd
import pytest

from driftline import InputError, silicon
from silicon_support import EVENTS, SILICON
from support import command, needs_shared
from validation_support import validation

NAMES = {"efficiency": "efficiency", "perfect": "perfect", "duplicates": "duplicate_rate", "fakes": "fake_rate"}


def spoilt_tracks(truth):
    """Particles' hits, of which some are lost, swapped, split off or shared."""
    rng = np.random.default_rng(1)
    tracks = truth[["hit_id"]].assign(track_id=pd.factorize(truth.particle_id)[0] + 1)[truth.particle_id != 0]
    harm = rng.choice([0, 0, 0.2, 0.7], tracks.track_id.max() + 1)[tracks.track_id]
    swapped, split, lost = (rng.random(len(tracks)) < harm / share for share in (1, 2, 4))
    tracks.loc[swapped, "track_id"] = rng.permutation(tracks.track_id[swapped])
    tracks.loc[split, "track_id"] += 10**6
    tracks.loc[lost, "track_id"] = 0
    copies = tracks[tracks.track_id % 7 == 1].eval("track_id = track_id + 2000000")
    return pd.concat([tracks, copies]).sort_values("track_id", kind="stable")


def assert_agreement(stem, truth, folder, *options):
    spoilt_tracks(truth).to_csv(folder / "tracks.csv", index=False)
    theirs = json.loads(validation("score_trackml", stem, folder / "tracks.csv", *options))
    ours = json.loads(command("silicon", "score", stem, folder / "tracks.csv", "--json", *options).stdout)
    assert 0.3 < theirs["score"] < 0.9
    assert (ours["score"]["value"], ours["tracks"]["value"]) == pytest.approx((theirs["score"], theirs["tracks"]))
    for cut in ("1", "0.3"):
        rates = theirs[f"pt>{cut}"]
        assert all(rates.values())
        for name, own in NAMES.items():
            assert ours[f"{own}_above_{cut}_gev"]["value"] == pytest.approx(rates[name]), (name, cut)
        assert ours[f"efficiency_above_{cut}_gev"]["n"] == rates["particles"]
        assert ours[f"fake_rate_above_{cut}_gev"]["n"] == rates["tracks"]


@pytest.mark.parametrize("options", [(), ("--min-hits", "7", "--max-eta", "2", "--field", "3")])
def test_the_toy(tmp_path, options):
    command("silicon", "simulate", "-o", tmp_path, "--pileup", 20)
    stem = tmp_path / "event000000000"
    assert_agreement(stem, pd.read_csv(f"{stem}-truth.csv"), tmp_path, *options)


@needs_shared
def test_a_real_event(tmp_path):
    stem = SILICON / "trackml" / "event000021000"
    assert_agreement(stem, pd.read_csv(f"{stem}-truth.csv.gz"), tmp_path)


def test_pulls_are_from_the_helix_at_the_beam_line():
    """Particles that start half a millimetre along known helices, and fits that are two errors off to either side."""
    count, error, path = 40, 1e-5, 0.5
    phi, charge = np.linspace(-np.pi, np.pi, count), np.resize([1, 1, -1, -1], count)
    d0, z0, theta, pt = 0.2, 3, 1, 0.5
    turn = -charge * 0.2998e-3 * 2 / pt * path
    vertex = np.exp(1j * phi) * (1j * d0 + path * (np.exp(1j * turn) - 1) / (1j * turn))
    momentum = pt * np.exp(1j * (phi + turn))
    ids = np.arange(1, count + 1)
    particles = {"particle_id": ids, "q": charge, "vx": vertex.real, "vy": vertex.imag, "px": momentum.real}
    particles |= {"py": momentum.imag, "vz": z0 + path / np.tan(theta), "pz": pt / np.tan(theta)}
    hits = pd.DataFrame({"particle_id": ids.repeat(4), "weight": 1, "x": 1, "y": 1, "z": 1})
    fits = {"d0": d0, "z0": z0, "phi": phi, "theta": theta, "qop": charge * np.sin(theta) / pt}
    errors = dict.fromkeys(fits, error)
    tracks = {"track_id": ids, "hit_ids": list(np.arange(4 * count).reshape(-1, 4))}
    for name, value in fits.items():
        tracks |= {name: value + errors[name] * np.resize([2, -2], count), f"{name}_error": errors[name]}
    scores = silicon.score(hits, pd.DataFrame(tracks), particles=pd.DataFrame(particles))
    assert [scores[f"pull_width_{name}"] for name in fits] == pytest.approx([2] * 5, abs=0.05)


def true_tracks(event):
    return pd.DataFrame({"event_id": event.number, "hit_id": event["hit_id"], "track_id": event["particle_id"]})


def test_the_score_is_a_mean_over_the_events():
    assert silicon.score(EVENTS, pd.concat(map(true_tracks, EVENTS)))["score"] == pytest.approx(1)
    with pytest.warns(UserWarning, match="no track in 1 event"):
        assert silicon.score(EVENTS, true_tracks(EVENTS[1]))["score"] == pytest.approx(0.5)


def test_what_the_truth_cannot_tell_is_nan():
    with pytest.warns(UserWarning, match="no weights|no table of particles"):
        scores = silicon.score(EVENTS[0].hits.drop_columns("weight"), true_tracks(EVENTS[0]))
    assert np.isnan([scores["score"], scores["efficiency_above_1_gev"]]).all()
    assert scores["fake_rate_above_1_gev"] == 0


def test_tracks_of_other_hits_are_refused():
    with pytest.raises(InputError, match="event 1 is not among the hits' events"):
        silicon.score(EVENTS[0], true_tracks(EVENTS[1]))
    with pytest.raises(InputError, match="row 0: there is no hit 0"):
        silicon.score(EVENTS[0], {"hit_id": [0], "track_id": [1]})
    with pytest.raises(InputError, match="needs a column event_id"):
        silicon.score(EVENTS, {"hit_id": [1], "track_id": [1]})
