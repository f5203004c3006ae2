import json
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import InputError, compare, lst, plots, tpc
from support import command, refusal

CLUSTERS = [
    {"row": 3, "pad": 10.0, "time": 20.0, "q_tot": 100, "labels": [1, 2]},
    {"row": 3, "pad": 11.0, "time": 20.0, "q_tot": 200, "labels": [3]},
    {"row": 4, "pad": 10.0, "time": 20.0, "q_tot": 300, "labels": []},
]
TRACK = {"event": 0, "type": "pT5", "seed": 2, "hits": list(range(10)), "pt": 2.0, "eta": 0.5, "phi": 3.14}


def table(*rows):
    return pa.Table.from_pylist(rows)


def counts(comparison):
    return comparison.same, comparison.changed, comparison.only_a, comparison.only_b


@pytest.fixture(scope="module")
def digits():
    return tpc.simulate(time_bins=60, sectors=(0, 5), labels=True).digits


def test_packing_and_order_make_no_difference(digits):
    floats, packed = tpc.cluster(digits), tpc.cluster(digits, packed=True).table
    found = compare.clusters(floats, packed.take(np.random.default_rng(1).permutation(len(packed))))
    assert counts(found) == (len(floats), 0, 0, 0)
    assert list(found.columns) == ["pad", "time", "sigma_pad", "sigma_time", "q_max", "q_tot", "flags", "labels"]
    assert found.agrees()


def test_clusters_in_one_place_are_paired_by_their_values():
    twins = [CLUSTERS[0], CLUSTERS[0] | {"q_tot": 7}]
    assert counts(compare.clusters(table(*twins), table(*twins[::-1]))) == (2, 0, 0, 0)


def test_each_difference_is_placed_and_measured():
    first, second, third = CLUSTERS
    changed = table(third | {"row": 5}, second | {"pad": 11.25, "labels": [4]}, first | {"labels": [2, 1]})
    found = compare.clusters(table(*CLUSTERS), changed)
    assert counts(found) == (1, 1, 1, 1)
    assert found.columns["pad"] == compare.ColumnChange(1, 0.25, 0.25, 0.25)
    assert found.differences.select(["status", "index_a", "index_b", "row", "columns", "delta_pad"]).to_pydict() == {
        "status": ["changed", "only_a", "only_b"],
        "index_a": [1, 2, None],
        "index_b": [1, None, 0],
        "row": [3, 4, 5],
        "columns": ["pad labels", None, None],
        "delta_pad": [0.25, None, None],
    }
    assert "sector 0, row 3, pad 11.00, time 20.00: pad +0.25, labels" in str(found)
    assert (found.agrees(0.7), found.agrees(0.75)) == (False, True)
    bars, places, histogram = plots.differences(found).axes
    assert [bar.get_width() for bar in bars.patches] == [1, 1, 1, 1]
    assert [marks.get_offsets().tolist() for marks in places.collections] == [[[20, 3]], [[20, 4]], [[20, 5]]]
    assert histogram.get_xlabel().startswith("pad")


@pytest.mark.parametrize(
    ("options", "changed"),
    [({}, 3), ({"tolerance": {"q_tot": 2}}, 1), ({"relative": {"q_tot": 0.011}}, 0), ({"ignore": ["q_tot"]}, 0)],
)
def test_tolerances(options, changed):
    larger = table(*(row | {"q_tot": row["q_tot"] * 101 // 100} for row in CLUSTERS))
    assert compare.clusters(table(*CLUSTERS), larger, **options).changed == changed


def test_frames_are_kept_apart():
    def in_files(*names):
        return table(*(row | {"file": name} for row, name in zip(CLUSTERS, names, strict=True)))

    assert counts(compare.clusters(in_files("a", "a", "b"), in_files("b", "a", "a"))) == (1, 0, 2, 2)
    assert counts(compare.clusters(in_files("a", "a", "b"), in_files("x", "x", "y"))) == (3, 0, 0, 0)


def test_an_empty_table_and_missing_columns():
    full = table(*CLUSTERS)
    assert counts(compare.clusters(full.slice(0, 0), full)) == (0, 0, 0, 3)
    assert compare.clusters(full.slice(0, 0), full.slice(0, 0)).agrees()
    assert compare.clusters(full, full.drop_columns("labels")).not_compared == ["labels"]


def test_bad_input_is_refused():
    good = table(*CLUSTERS)
    with pytest.raises(InputError, match="cluster 1 has the time nan"):
        compare.clusters(good, table(CLUSTERS[0], CLUSTERS[1] | {"time": math.nan}))
    with pytest.raises(InputError, match="no column 'pad'"):
        compare.clusters(good, good.drop_columns("pad"))
    with pytest.raises(InputError, match="'qtot' is not a column"):
        compare.clusters(good, good, ignore=["qtot"])
    with pytest.raises(InputError, match="at least 0"):
        compare.clusters(good, good, tolerance={"pad": -1})


@pytest.mark.parametrize(
    ("change", "columns"),
    [
        ({"type": "T5", "seed": -1}, "type seed"),
        ({"hits": list(range(12))}, "hits"),
        ({"type": "pLS", "hits": []}, "type hits"),
        ({"pt": math.nan}, "pt"),
        ({"seed": 3, "hits": list(range(3, 13))}, None),
        ({"event": 1}, None),
    ],
)
def test_candidates_are_paired_if_they_share_most_hits(change, columns):
    other = TRACK | {"event": 7}
    found = compare.candidates(table(TRACK, other), table(other, TRACK | change))
    assert counts(found) == ((1, 1, 0, 0) if columns else (1, 0, 1, 1))
    assert found.differences["columns"][0].as_py() == columns


def test_the_most_alike_candidate_wins_and_phi_wraps():
    found = compare.candidates(table(TRACK), table(TRACK | {"hits": list(range(8))}, TRACK | {"phi": -3.14}))
    assert counts(found) == (0, 1, 0, 1)
    assert found.columns["phi"].largest == pytest.approx(2 * (math.pi - 3.14), abs=1e-6)


def test_the_command_has_three_exit_codes(tmp_path):
    events, text, binary = (tmp_path / name for name in ("events.parquet", "a.csv", "b.parquet"))
    pq.write_table(lst.simulate("jets", events=2), events)
    command("lst", "track", events, "-o", text)
    found = lst.track(events).table
    pq.write_table(found, binary)
    assert f"{len(found)} the same" in command("lst", "compare", text, binary).stdout

    pq.write_table(found.slice(1), binary)
    report = json.loads(command("lst", "compare", text, binary, "--json", "-o", tmp_path / "d.parquet", code=1).stdout)
    assert (report["agrees"], report["only_a"]) == (False, 1)
    assert pq.read_table(tmp_path / "d.parquet")["index_a"].to_pylist() == [0]
    assert "a.csv" in refusal("tpc", "compare", text, binary)
    assert "would overwrite" in refusal("lst", "compare", text, binary, "-o", binary)


@pytest.mark.slow
def test_o2s_file_equals_a_table(digits, tmp_path):
    pq.write_table(digits, tmp_path / "digits.parquet")
    for name in ("native.root", "table.csv"):
        command("tpc", "cluster", tmp_path / "digits.parquet", "--no-labels", "-o", tmp_path / name)
    done = command("tpc", "compare", tmp_path / "native.root", tmp_path / "table.csv", "--plots", tmp_path / "a.png")
    assert f"{len(tpc.cluster(digits))} the same" in done.stdout
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
