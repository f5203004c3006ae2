"""TrackML's score, on an event small enough to score by hand."""

import json

import pytest

from validation_support import validation

# So large that a float could not tell them apart.
PARTICLES = [(5 << 52) + n for n in range(3)]


@pytest.fixture
def event(tmp_path):
    """Three particles of 2 GeV, with the hits 1 to 4, 5 to 8 and 9 to 12. They are nearly straight."""
    places = [(hit + 1, PARTICLES[hit // 4], 100 * (hit % 4 + 1)) for hit in range(12)]
    tables = {
        "hits": ["hit_id,x,y,z", *(f"{hit},{r},{r * r / 6667},{hit}" for hit, _, r in places)],
        "truth": ["hit_id,particle_id,weight", *(f"{hit},{particle},1" for hit, particle, _ in places)],
        "particles": ["particle_id,vx,vy,px,py,pz", *(f"{particle},0,0,2,0,0" for particle in PARTICLES)],
    }
    for kind, lines in tables.items():
        (tmp_path / f"event-{kind}.csv").write_text("\n".join(lines))
    return tmp_path / "event"


def score(event, tracks, **how):
    lines = [f"{hit},{track}" for track, hits in enumerate(tracks, 1) for hit in hits]
    event.with_name("tracks.csv").write_text("\n".join(["hit_id,track_id", *lines]))
    return validation("score_trackml", event, event.with_name("tracks.csv"), **how)


def test_a_perfect_a_partial_and_a_fake_track(event):
    scores = json.loads(score(event, [(1, 2, 3, 4), (5, 6, 7, 12), (1, 2, 11, 8)]))
    assert scores["score"] == pytest.approx(7 / 12)
    expected = {"particles": 3, "efficiency": 2 / 3, "perfect": 1 / 3, "duplicates": 0, "tracks": 3, "fakes": 1 / 3}
    assert scores["pt>1"] == pytest.approx(expected)


@pytest.mark.slow
def test_an_unknown_hit_is_refused(event):
    assert "such as 13" in score(event, [(1, 2, 13)], code=2)
