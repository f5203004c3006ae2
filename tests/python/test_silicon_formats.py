"""Each format gives the hits that it was made from."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

from driftline import silicon
from silicon_support import (
    EVENTS,
    MODULE,
    MODULES,
    SILICON,
    acts_measurements,
    acts_surfaces,
    assert_same,
    cells_of,
    geometry_ids,
    hits_of,
    on_modules,
    read_one,
    rows_of_lists,
)
from support import needs_shared

EVENT = EVENTS[0]
PLACES = ["x", "y", "z", *MODULE]
SIZES = ["size_u", "size_v"]


@pytest.mark.parametrize("name", ["", "event000000007", "event000000007-hits.csv.gz"])
def test_trackml_by_folder_stem_or_file(tmp_path, name):
    hits_of(EVENT).to_csv(tmp_path / "event000000007-hits.csv.gz", index=False)
    cells_of(EVENT).to_csv(tmp_path / "event000000007-cells.csv", index=False)
    (tmp_path / "._event000000007-hits.csv").write_bytes(b"\0\5")
    event = read_one(tmp_path / name)
    assert event.number == 7
    assert_same(event, EVENT, ["hit_id", *PLACES, *SIZES])
    assert "size_u" not in read_one(tmp_path / name, cells=False).hits.column_names


def test_hits_may_be_thinned_out_and_cells_be_missing():
    thin = hits_of(EVENT)[::2]
    assert_same(read_one(thin, cells=cells_of(EVENT)), EVENT.hits.to_pandas()[::2], SIZES)
    with pytest.warns(UserWarning, match="no cells of 3 hits"):
        event = read_one(hits_of(EVENT), cells=cells_of(EVENT).query("hit_id > 3"))
    assert list(event["size_u"][:4]) == [0, 0, 0, EVENT["size_u"][3]]


def test_a_geometry_in_either_layout(tmp_path):
    MODULES[::-1].to_csv(tmp_path / "trackml.csv", sep=";", decimal=",")
    pd.testing.assert_frame_equal(silicon.read_geometry(tmp_path / "trackml.csv").to_pandas(), MODULES)
    acts_surfaces().to_csv(tmp_path / "acts.csv", index=False)
    unknown = dict.fromkeys(("pitch_u", "pitch_v", "module_material"), np.float32(0))
    pd.testing.assert_frame_equal(silicon.read_geometry(tmp_path / "acts.csv").to_pandas(), MODULES.assign(**unknown))


def test_acts_measurements_win_over_its_simulated_hits(tmp_path):
    measurements = acts_measurements(EVENT)
    measurements.to_csv(tmp_path / "event000000000-measurements.csv", index=False)
    (tmp_path / "event000000000-hits.csv").write_text("particle_id,geometry_id,tx,ty,tz\n")
    cells = cells_of(EVENT).set_axis(["measurement_id", "channel0", "channel1", "value"], axis=1)
    cells.merge(measurements[["measurement_id", "geometry_id"]]).to_csv(tmp_path / "event000000000-cells.csv")
    event = read_one(tmp_path, acts_surfaces())
    assert_same(event, EVENT, ["hit_id", *PLACES, *SIZES])
    assert (set(event["sigma_u"]), set(event["sigma_v"])) == ({0.5}, {2})


def test_a_strip_without_a_global_position_lies_at_its_middle():
    strips = acts_measurements(EVENT).assign(local1=0.0, var_local1=0.0).filter(regex="^(?!global)")
    event, hits = read_one(strips), on_modules(EVENT)
    for axis in "xyz":
        np.testing.assert_allclose(event[axis], hits[axis] - hits.v * hits[f"rot_{axis}v"], atol=2e-3)
    np.testing.assert_allclose(event["sigma_v"], 2 * hits.module_hv / np.sqrt(12), rtol=1e-6)


@pytest.mark.parametrize("real", [pa.float32(), pa.float64()])
def test_colliderml_with_its_particles_in_another_order(tmp_path, real):
    ids = {"volume_id": pa.uint8(), "layer_id": pa.uint16(), "surface_id": pa.uint32(), "particle_id": pa.uint64()}
    hits = [event.hits.rename_columns({"module_id": "surface_id"}) for event in EVENTS]
    pq.write_table(rows_of_lists(hits, [41, 40], dict.fromkeys("xyz", real) | ids), tmp_path / "hits.parquet")
    particles = [event.particles.rename_columns({"q": "charge"}) for event in EVENTS[::-1]]
    types = {"particle_id": pa.uint64()} | dict.fromkeys(("vx", "vy", "vz", "px", "py", "pz", "charge"), real)
    pq.write_table(rows_of_lists(particles, [40, 41], types), tmp_path / "particles.parquet")

    options = {"truth": True, "particles": tmp_path / "particles.parquet"}
    events = list(silicon.read_events(tmp_path / "hits.parquet", "builtin", **options))
    assert [event.number for event in events] == [41, 40]
    for event, expected in zip(events, EVENTS, strict=True):
        assert_same(event, expected, [*PLACES, "particle_id"])
        assert_same(event.particles, expected.particles, ["particle_id", "pz", "q", "nhits"])
        assert list(event["hit_id"]) == list(range(len(expected)))
    assert_same(read_one(tmp_path / "hits.parquet", entries=40), EVENTS[1], PLACES)


@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet", "npy", "root"])
def test_a_neutral_table_of_interleaved_events(tmp_path, extension):
    table = pd.concat([hits_of(event).assign(event=5 - event.number) for event in EVENTS]).sort_values("hit_id")
    table = table.assign(geometry_id=geometry_ids(table), sigma_u=0.5, sigma_v=2.0).drop(columns=MODULE)
    path = tmp_path / f"table.{extension}"
    if extension == "parquet":
        table.to_parquet(path)
    elif extension == "npy":
        np.save(path, table.to_records(index=False))
    elif extension == "root":
        with uproot.recreate(path) as file:
            file["hits"] = {name: table[name].to_numpy() for name in table}
    else:
        table.to_csv(path, sep="\t" if extension == "tsv" else ",")
    events = list(silicon.read_events(path, "builtin"))
    assert [event.number for event in events] == [4, 5]
    for event, expected in zip(events, EVENTS[::-1], strict=True):
        assert_same(event, expected, ["hit_id", *PLACES])
        assert set(event["sigma_v"]) == {2}


def test_particle_ids_keep_every_bit(tmp_path):
    ids = np.uint64(2**64 - 2) - np.arange(len(EVENT), dtype=np.uint64)
    hits_of(EVENT).to_csv(tmp_path / "a-hits.csv")
    pd.DataFrame({"hit_id": EVENT["hit_id"], "particle_id": ids})[::-1].to_csv(tmp_path / "a-truth.csv")
    assert_same(read_one(tmp_path / "a", truth=True), {"particle_id": ids}, ["particle_id"])


@needs_shared
def test_real_trackml_files():
    stem = SILICON / "trackml-thin" / "event000000001"
    event = read_one(stem, SILICON / "trackml" / "detectors.csv.gz", truth=True)
    hits, truth, cells = (pd.read_csv(f"{stem}-{kind}.csv.gz") for kind in ("hits", "truth", "cells"))
    assert_same(event, hits.astype(dict.fromkeys("xyz", np.float32)), ["hit_id", *PLACES])
    assert_same(event, truth.set_index("hit_id").loc[hits.hit_id].astype({"particle_id": "uint64"}), ["particle_id"])
    spans = cells.groupby("hit_id")[["ch0", "ch1"]].agg(np.ptp).loc[hits.hit_id] + 1
    assert_same(event, spans.set_axis(SIZES, axis=1), SIZES)
