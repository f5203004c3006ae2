"""`silicon show` and `silicon compare`."""

import json

import matplotlib.image
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import InputError, compare, plots, silicon
from support import command, refusal

TRACK = {"event": 7, "track_id": 1, "hit_ids": list(range(1, 11)), "pt": 2.0, "eta": 0.5, "phi": 3.14, "qop": 0.4}


def table(*rows):
    return pa.Table.from_pylist(rows)


def counts(comparison):
    return comparison.same, comparison.changed, comparison.only_a, comparison.only_b


def lines_of(axes):
    return {lines.get_label(): lines.get_segments() for lines in axes.collections[1:]}


@pytest.fixture(scope="module")
def events():
    return silicon.simulate(events=2, pileup=3)


@pytest.fixture(scope="module")
def tracks(events):
    return silicon.track(events, "builtin").table


def test_an_event_shows_each_track_through_its_hits(events, tracks):
    event = events[1]
    own = [row for row in tracks.to_pylist() if row["event"] == event.number and row["pt"] >= 1]
    stiff = [row for row in own if row["pt"] >= 3]
    x, y, z = (event[axis][np.searchsorted(event["hit_id"], stiff[0]["hit_ids"])] for axis in "xyz")
    for given in (tracks, None):
        front, side = plots.silicon_event(events, given, geometry="builtin", event=event.number, above_pt=1).axes
        assert len(side.lines[0].get_xdata()) == len(event["z"])
        drawn = {name: len(lines) for name, lines in lines_of(front).items()}
        assert drawn == {"1 to 3 GeV": len(own) - len(stiff), "Above 3 GeV": len(stiff)}
        np.testing.assert_allclose(lines_of(front)["Above 3 GeV"][0].T, [x, y], rtol=1e-6)
        np.testing.assert_allclose(lines_of(side)["Above 3 GeV"][0].T, [z, np.hypot(x, y)], rtol=1e-6)


@pytest.mark.parametrize("around", "uv")
def test_a_module_is_drawn_the_same_whichever_axis_runs_around_the_beam_line(around):
    ids = {"volume_id": 1, "layer_id": 1, "module_id": 1}
    axes = {"u": (0, 1, 0), "v": (0, 0, 1), "w": (1, 0, 0)}
    if around == "v":
        axes = {"u": axes["v"], "v": axes["u"], "w": (-1, 0, 0)}
    half_u, half_v = (10, 30) if around == "u" else (30, 10)
    module = {**ids, "cx": 100, "cy": 0, "cz": 0, "module_minhu": half_u, "module_maxhu": half_u, "module_hv": half_v}
    module |= {f"rot_{world}{name}": axis[n] for name, axis in axes.items() for n, world in enumerate("xyz")}
    hits = table({**ids, "event_id": 7, "hit_id": 1, "x": 100, "y": 0, "z": 0})
    front, side = plots.silicon_event(hits, table(TRACK | {"hit_ids": [1]}), geometry=table(module)).axes
    assert front.collections[0].get_segments()[0].tolist() == [[100, -10], [100, 10]]
    assert side.collections[0].get_segments()[0].tolist() == [[-30, 100], [30, 100]]


def test_tracks_of_other_hits_are_noticed(events):
    stray = TRACK | {"event": events[0].number, "hit_ids": [10**7]}
    with pytest.raises(InputError, match=r"track 0 names the hit 10000000, which event \d+ lacks"):
        plots.silicon_event(events, table(stray), geometry="builtin")
    with pytest.warns(UserWarning, match="none of the tracks is in event"):
        plots.silicon_event(events, table(TRACK), geometry="builtin")
    with pytest.raises(InputError, match="event"):
        plots.silicon_event(events, geometry="builtin", event=99)


def test_tracks_are_paired_by_their_hits_within_an_event():
    other = TRACK | {"track_id": 2, "hit_ids": list(range(20, 26))}
    assert counts(compare.tracks(table(TRACK, other), table(other | {"track_id": 1}, TRACK))) == (2, 0, 0, 0)
    assert counts(compare.tracks(table(TRACK), table(TRACK | {"event": 8}))) == (0, 0, 1, 1)
    assert counts(compare.tracks(table(TRACK), table(TRACK | {"hit_ids": list(range(6, 16))}))) == (0, 0, 1, 1)
    changed = table(TRACK | {"hit_ids": list(range(5, 15)), "qop": 0.5})
    assert compare.tracks(table(TRACK), changed).differences["columns"].to_pylist() == ["hit_ids qop"]
    assert compare.tracks(table(TRACK), changed, relative={"qop": 0.3}, ignore=["hit_ids"]).agrees()


def test_the_commands_draw_and_compare_files(tmp_path):
    toy, text, binary = (tmp_path / name for name in ("toy", "a.csv", "b.parquet"))
    command("silicon", "simulate", "--pileup", 2, "-o", toy)
    geometry = "--geometry", toy / "detectors.csv"
    for output in (text, binary):
        command("silicon", "track", toy, *geometry, "-o", output)
    command("silicon", "show", toy, text, *geometry, "-o", tmp_path / "given.png")
    command("silicon", "show", toy, *geometry, "--no-cells", "--preset", "fast", "-o", tmp_path / "tracked.png")
    assert "--geometry" in refusal("silicon", "show", toy, "-o", tmp_path / "none.png")

    found = pq.read_table(binary)
    assert f"{len(found)} the same" in command("silicon", "compare", text, binary).stdout
    pq.write_table(found.slice(1), binary)
    done = command("silicon", "compare", text, binary, "--json", "--plots", tmp_path / "differences.png", code=1)
    report = json.loads(done.stdout)
    assert (report["same"], report["only_a"], report["not_compared"]) == (len(found) - 1, 1, [])
    assert "detectors.csv" in refusal("silicon", "compare", text, toy / "detectors.csv")
    assert [matplotlib.image.imread(path).std() > 0 for path in tmp_path.glob("*.png")] == [True] * 3
