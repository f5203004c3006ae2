"""Taking a layer out of an event that is small enough to follow by hand."""

import pandas as pd
import pytest

from validation_support import validation

LONG, SHORT, WHOLE = ((5 << 52) + n for n in range(3))
# Particle, layer and weight. Layer 2 goes.
HITS = [
    *((LONG, layer, weight) for layer, weight in enumerate((4, 4, 2, 1, 1), 1)),
    *((SHORT, layer, 1) for layer in (1, 2, 3, 4)),
    *((WHOLE, layer, 2) for layer in (1, 3, 4, 5)),
    (0, 2, 0),
    (0, 3, 0),
]


@pytest.fixture
def remove(tmp_path):
    rows = list(enumerate(HITS, 1))
    tables = {
        "detectors": ["volume_id,layer_id,cx", *(f"8,{layer},{layer}.234567" for layer in range(1, 6)), "9,2,0"],
        "event-hits": ["hit_id,x,volume_id,layer_id", *(f"{hit},{hit},8,{layer}" for hit, (_, layer, _) in rows)],
        "event-cells": ["hit_id,ch0", *(f"{hit},{hit}" for hit, _ in rows for _ in range(2))],
        "event-truth": ["hit_id,particle_id,weight", *(f"{hit},{own},{weight}" for hit, (own, _, weight) in rows)],
        "event-particles": ["particle_id,nhits", f"{LONG},5", f"{SHORT},4", f"{WHOLE},4"],
    }
    for name, lines in tables.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    inputs = tmp_path / "event", "--geometry", tmp_path / "detectors.csv", "--volume", 8
    return lambda layer, output, **how: validation("remove_layer", *inputs, "--layer", layer, "--output", output, **how)


def test_the_layer_goes_and_the_truth_stays_sound(remove, tmp_path):
    assert "12 of 15 hits" in remove(2, tmp_path / "out")
    left = {path.name.split(".")[0]: pd.read_csv(path) for path in (tmp_path / "out").iterdir()}
    assert list(left["detectors"].cx) == [1.234567, 3.234567, 4.234567, 5.234567, 0]
    assert list(left["event-hits"].hit_id) == list(left["event-truth"].hit_id) == list(range(1, 13))
    assert list(left["event-hits"].x) == [1, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 15]
    cells = left["event-cells"].merge(left["event-hits"])
    assert (len(cells), list(cells.ch0)) == (24, list(cells.x))
    assert left["event-particles"].to_numpy().tolist() == [[LONG, 4], [SHORT, 3], [WHOLE, 4]]
    assert list(20 * left["event-truth"].weight) == pytest.approx([6, 3, 1.5, 1.5, 0, 0, 0, 2, 2, 2, 2, 0])


@pytest.mark.slow
def test_an_unknown_layer_and_the_input_folder_are_refused(remove, tmp_path):
    assert "detectors.csv has no layer 7 in volume 8" in remove(7, tmp_path / "out", code=2)
    assert not (tmp_path / "out").exists()
    assert "would be overwritten" in remove(2, tmp_path, code=2)
