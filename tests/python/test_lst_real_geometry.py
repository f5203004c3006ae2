"""CMS's tracker, with events and scores from tools that share no code with the product."""

import json

import pytest

from support import SHARED, command, needs_shared, tool

pytestmark = needs_shared

GEOMETRY = SHARED / "lst" / "geometry"
SAMPLES = SHARED / "lst" / "samples"


def values(text):
    return {name: figure["value"] for name, figure in json.loads(text).items()}


@pytest.mark.parametrize("sample", ["muons", "pu200"])
def test_the_samples_score_no_worse_than_with_lst(sample, tmp_path):
    events = SAMPLES / f"{sample}.root"
    command("lst", "track", events, "--geometry", GEOMETRY, "-o", tmp_path / "c.parquet")
    ours, theirs = (
        values(command("lst", "score", events, candidates, "--json").stdout)
        for candidates in (tmp_path / "c.parquet", SAMPLES / f"{sample}_lst.parquet")
    )
    for name in ("efficiency_central_all_collisions", "efficiency_central_with_outer_hits"):
        assert ours[name] >= theirs[name]
    for name in ("fake_rate", "duplicate_rate"):
        assert ours[name] <= theirs[name]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("workload", "at_least", "at_most"),
    [
        (["muons", "--events", 200], {"efficiency": 0.989}, {"duplicate_rate": 0.037}),
        (["jets", "--events", 30], {"efficiency": 0.814}, {"fake_rate": 0.104}),
    ],
    ids=["muons", "jets"],
)
def test_fresh_events_beat_lsts_scores(workload, at_least, at_most, tmp_path):
    events, candidates = tmp_path / "events.parquet", tmp_path / "candidates.parquet"
    tool("make_lst_events.py", *workload, "--seed", 9, "--output", events)
    command("lst", "track", events, "--geometry", GEOMETRY, "-o", candidates)
    scores = json.loads(tool("score_tracks.py", events, candidates, "--json"))
    assert all(scores[name]["value"] >= bound for name, bound in at_least.items())
    assert all(scores[name]["value"] <= bound for name, bound in at_most.items())
