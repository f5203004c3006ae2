"""What would give a wrong result is refused, with its file, place and cause."""

import gzip

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import InputError, silicon
from silicon_support import EVENTS, MODULES, SILICON, acts_measurements, acts_surfaces, cells_of, hits_of, read_one
from support import needs_shared, refusal

pytestmark = pytest.mark.command_line

HITS = hits_of(EVENTS[0])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refused(hits, *options, geometry="builtin"):
    return refusal("silicon", "track", hits, "--geometry", geometry, "-o", "-", *options)


def with_value(table, name, value):
    return table.assign(**{name: [value if row == 3 else old for row, old in enumerate(table[name])]})


@pytest.mark.parametrize(
    ("hits", "cause"),
    [
        (HITS.assign(**{axis: HITS[axis] / 10 for axis in "xyz"}), "the hits seem to be in cm"),
        (HITS.assign(z=-HITS.z), "are not on their modules in"),
        (with_value(HITS, "module_id", 99999), "row 3: module 99999 of layer 1 in volume 1 is not in"),
        (with_value(HITS, "hit_id", 1), "rows 0 and 3 have the same hit id, 1"),
        (with_value(HITS, "hit_id", 3.5), "row 3: the hit_id is '3.5'"),
        (with_value(HITS, "y", np.inf), "row 3: the y is inf"),
        (with_value(HITS, "y", np.nan), "row 3: the y is missing"),
        (HITS.drop(columns="z"), "no column z"),
        (HITS.drop(columns="layer_id"), "no column layer_id"),
        (HITS.assign(sigma_u=0.1), "no column sigma_v"),
        (HITS.assign(sigma_u=0.1, sigma_v=0), "row 0: the sigma_v must be above 0"),
        (HITS.assign(event_id=2), "by its name it is of event 1, but it has rows of event 2"),
        (HITS.assign(geometry_id="7.20577E+16"), "may have lost digits"),
        (acts_measurements(EVENTS[0]).assign(var_local0=-1), "row 0: the variances are -1 and 4"),
        (acts_measurements(EVENTS[0]).eval("local0 = -local0"), "its local and global positions are"),
    ],
)
def test_hits(hits, cause):
    hits.to_csv("event1-hits.csv", index=False)
    message = refused("event1")
    assert "event1-hits.csv: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("modules", "cause"),
    [
        (MODULES[:0], "there are no modules"),
        (pd.concat([MODULES, MODULES[3:4]]), "module 4 of layer 1 in volume 1 is listed more than once"),
        (with_value(MODULES, "rot_zv", 0.5), "module 4 of layer 1 in volume 1: the axes"),
        (with_value(MODULES, "module_hv", 0), "it has no area"),
        (with_value(MODULES, "pitch_u", 50), "the pitch along u must be"),
        (with_value(MODULES, "module_material", 2), "the material must be 0 to 1 radiation length"),
        (MODULES.assign(layer_id=range(len(MODULES))), "layers are over the limit of 1000"),
        (with_value(acts_surfaces(), "bounds_type", 11), "row 3: a module must be a centred rectangle"),
    ],
)
def test_geometries(modules, cause):
    modules.to_csv("detectors.csv", index=False)
    message = refused("unread.csv", geometry="detectors.csv")
    assert "detectors.csv: " in message
    assert cause in message


def test_all_in_cm_gives_a_warning():
    lengths = ["cx", "cy", "cz", "module_t", "module_minhu", "module_maxhu", "module_hv", "pitch_u", "pitch_v"]
    modules = MODULES.assign(**{name: MODULES[name] / 10 for name in lengths})
    with pytest.warns(UserWarning, match="if its lengths are in cm"):
        silicon.track(HITS[:50].assign(**{axis: HITS[axis] / 10 for axis in "xyz"}), modules)


def test_cells_of_another_event():
    HITS.to_csv("a-hits.csv")
    cells_of(EVENTS[1]).to_csv("a-cells.csv")
    assert "a-cells.csv: the cells of" in refused("a")
    with pytest.raises(InputError, match=f"there is no hit {len(HITS) + 1}; are these cells of another event"):
        read_one("a", acts_surfaces())
    cells = cells_of(EVENTS[0]).assign(geometry_id=acts_surfaces().geometry_id[9])
    with pytest.raises(InputError, match="row 0: the cell is not on the module of its hit"):
        read_one(HITS, cells=cells)


def test_truth_of_another_event():
    with pytest.raises(InputError, match=f"the truth: .* rows for {len(HITS)} hits"):
        read_one(HITS, truth=EVENTS[1].hits.drop_columns("event_id"))
    with pytest.raises(InputError, match="the particles: event 0: it has no rows of this event"):
        read_one(EVENTS[0], truth=True, particles=EVENTS[1].particles)
    with pytest.raises(InputError, match="there is no truth"):
        read_one(HITS, truth=True)


def test_rows_of_lists():
    row = {name: [list(HITS[name][:2])] for name in HITS}
    pq.write_table(pa.table({**row, "y": [[1.0]], "event_id": [8]}), "short.parquet")
    assert "short.parquet: event 8: y: it has 1 values, and hit_id has 2" in refused("short.parquet")
    pq.write_table(pa.concat_tables([pa.table({**row, "event_id": [8]})] * 2), "twice.parquet")
    assert "twice.parquet: more than one row is of event 8" in refused("twice.parquet")


def test_folders_and_selections(tmp_path):
    assert "has no files like" in refused(".")
    assert "event1: no such file" in refused("event1")
    HITS.to_csv("event1-hits.csv")
    assert "there is no event 2; it has 1" in refused(".", "--events", "2")
    HITS.to_csv("event1-hits.csv.gz")
    assert "are of the same event" in refused(tmp_path)


def test_too_many_hits(tmp_path):
    (tmp_path / "event1-hits.csv.gz").write_bytes(gzip.compress(b"x,y,z\n" + b"1,1,1\n" * 6_000_000, 1))
    assert "its hits are over the limit of 2000000" in refused("event1")
    pq.write_table(pa.table({"x": [np.zeros(2_000_001, np.float32)]}), "row.parquet")
    assert "2000001 hits are over the limit of 2000000" in refused("row.parquet")


@needs_shared
def test_a_real_geometry_that_numbers_its_disks_otherwise():
    with pytest.raises(InputError, match="are not on their modules"):
        silicon.track(SILICON / "trackml-thin", SILICON / "acts" / "detectors.csv.gz")
