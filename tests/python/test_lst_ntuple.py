"""The ntuple of LST's standalone program, out and in."""

import json
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

from driftline import InputError, compare, lst
from lst_truth_support import flags_of
from support import command, refusal

CODES = {"T5": 4, "pT3": 5, "pT5": 7, "pLS": 8, "T4": 9}
FLOATS = "sim_pt sim_eta sim_phi sim_pca_dxy sim_pca_dz sim_vx sim_vy sim_vz sim_trkNtupIdx tc_pt tc_eta tc_phi"
INTEGERS = "sim_q sim_pdgId tc_type tc_isFake tc_isDuplicate"
TYPES = dict.fromkeys(FLOATS.split(), "std::vector<float>") | dict.fromkeys(INTEGERS.split(), "std::vector<int32_t>")
EARLIER = {
    **dict.fromkeys(("sim_event", "sim_TC_matched", "sim_TC_matched_mask"), "std::vector<int32_t>"),
    "tc_matched_simIdx": "std::vector<std::vector<int32_t>>",
}
LATER = {"sim_vtxperp": "std::vector<float>", **dict.fromkeys(("sim_tcIdx", "tc_simIdx"), "std::vector<int32_t>")}
NEED_HITS = ("hits_per_matched_track", "true_hits_per_matched_track")


@pytest.fixture(scope="module")
def events():
    return lst.simulate("pileup", events=3, pileup=5)


@pytest.fixture(scope="module")
def found(events):
    return lst.track(events, truth=True).table


@pytest.fixture(scope="module")
def ntuple(events):
    return lst.track(events, ntuple=True).table


@pytest.fixture(autouse=True)
def files(events, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(events, "events.parquet")


def changed(table, name, change):
    return table.set_column(table.column_names.index(name), name, [[change(own) for own in table[name].to_pylist()]])


def test_the_branches_say_what_the_candidates_and_the_truth_do(events, found):
    twice = pa.concat_tables([found, found.slice(0, 5)])
    flags = flags_of(events, twice)
    entries = lst.match(events, twice, ntuple=True).to_pylist()
    for number, (entry, event) in enumerate(zip(entries, events.to_pylist(), strict=True)):
        rows = np.flatnonzero(np.asarray(twice["event"]) == number)
        assert entry["tc_type"] == [CODES[name] for name in twice["type"].take(rows).to_pylist()]
        assert entry["tc_pt"] == twice["pt"].take(rows).to_pylist()
        assert entry["tc_isFake"] == [flags["fake"][row] for row in rows]
        assert entry["tc_isDuplicate"] == [flags["duplicate"][row] for row in rows]
        assert entry["tc_simIdx"] == [-999 if flags["fake"][row] else flags["particle"][row] for row in rows]
        hard = [index for index, collision in enumerate(event["sim_event"]) if collision == 0]
        assert 0 < len(hard) < len(event["sim_event"])
        assert entry["sim_trkNtupIdx"] == hard
        assert entry["sim_eta"] == [event["sim_eta"][index] for index in hard]
        assert entry["sim_vz"] == [event["simvtx_z"][event["sim_parentVtxIdx"][index]] for index in hard]
        for place, particle in enumerate(hard):
            finders = [index for index, own in enumerate(entry["tc_matched_simIdx"]) if particle in own]
            assert entry["sim_TC_matched"][place] == len(finders)
            assert entry["sim_TC_matched_mask"][place] == sum({1 << entry["tc_type"][index] for index in finders})
            assert entry["sim_tcIdx"][place] in (finders or [-999])


def test_the_closest_approach_is_the_events_own_or_a_straight_lines(events, found):
    stated = events.append_column("sim_pca_dxy", events["sim_eta"]).append_column("sim_pca_dz", events["sim_phi"])
    ntuple = lst.match(stated, found, ntuple=True)
    assert ntuple["sim_pca_dxy"].equals(ntuple["sim_eta"])
    assert ntuple["sim_pca_dz"].equals(ntuple["sim_phi"])

    entry = lst.track(lst.simulate("displaced", events=1), ntuple=True).table.to_pylist()[0]
    x, y, z, eta, phi, dxy, dz = (
        np.array(entry[f"sim_{name}"]) for name in ["vx", "vy", "vz", "eta", "phi", "pca_dxy", "pca_dz"]
    )
    along = np.array([-dxy * np.sin(phi) - x, dxy * np.cos(phi) - y, dz - z])
    assert np.abs(dxy).max() > 1
    assert np.cross(along.T, np.array([np.cos(phi), np.sin(phi), np.sinh(eta)]).T) == pytest.approx(0, abs=1e-3)


def test_the_file_has_the_tree_types_and_notes_that_lst_reads(events, found, ntuple):
    command("lst", "track", "events.parquet", "--ntuple", "-o", "tracked.root")
    pq.write_table(found, "c.parquet")
    command("lst", "match", "events.parquet", "c.parquet", "--ntuple", "-o", "matched.root")
    for name in ("tracked.root", "matched.root"):
        with uproot.open(name) as file:
            assert file["tree"].typenames().items() >= (TYPES | EARLIER | LATER).items()
            assert [file[note].member("fTitle") for note in ("gitdiff", "input")] == ["", "events"]
            assert file["code_tag_data"].member("fTitle").startswith("Driftline")
            assert file["tree"].arrays().to_list() == ntuple.to_pylist()
        assert lst.score(events, name) == pytest.approx(lst.score(events, found), nan_ok=True)
        assert compare.candidates(name, found).same == len(found)


@pytest.mark.parametrize("branches", [EARLIER, LATER])
def test_lsts_own_is_scored_by_its_matches_in_any_order_of_entries(events, found, ntuple, branches):
    theirs = ntuple.select([*TYPES, *branches]).take([2, 0, 1])
    lst.write_ntuple(theirs, "lst.parquet")
    expected = lst.score(events, found) | dict.fromkeys(NEED_HITS, math.nan)
    assert lst.score(events, "lst.parquet") == pytest.approx(expected, nan_ok=True)
    assert (
        lst.score(events, theirs.slice(0, 1), entries=2)["efficiency"]
        == lst.score(events, found, entries=2)["efficiency"]
    )
    printed = json.loads(command("lst", "score", "events.parquet", "lst.parquet", "--json").stdout)
    assert printed["efficiency"]["value"] == pytest.approx(expected["efficiency"])

    command("lst", "match", "events.parquet", "lst.parquet", "-o", "lst.csv")
    assert compare.candidates(found, "lst.csv").same == len(found)


@pytest.mark.parametrize("with_truth", [True, False])
def test_without_hits_candidates_pair_by_particle_or_direction(found, ntuple, with_truth):
    theirs = changed(ntuple.select([*TYPES, *LATER]), "tc_phi", lambda own: [phi + 0.002 for phi in own])
    ours = found if with_truth else found.drop_columns("particle")
    comparison = compare.candidates(ours, theirs, tolerance={"phi": 0.003})
    assert (comparison.same, comparison.agrees()) == (len(found), True)
    assert {"seed", "hits"} <= set(comparison.not_compared)
    far = changed(theirs, "tc_eta", lambda own: [eta + 20 for eta in own])
    assert compare.candidates(ours, far).changed == (found["fake"].to_pylist().count(0) if with_truth else 0)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("tc_type", lambda own: [6] * len(own), "entry 0: tc_type: 6 is the code of no type"),
        ("tc_eta", lambda own: own[1:], "entry 0: tc_eta: its length is"),
        ("sim_tcIdx", lambda own: [10**6] * len(own), r"sim_tcIdx\[0\]: the index 1000000 is beyond"),
        ("tc_simIdx", lambda own: [10**6] * len(own), "event 0: a candidate matches particle 1000000"),
        ("sim_pt", lambda own: own[1:], "event 0: no entry has its particles"),
    ],
)
def test_a_faulty_ntuple_is_refused(ntuple, name, change, words):
    pq.write_table(changed(ntuple.select([*TYPES, *LATER]), name, change), "lst.parquet")
    with pytest.raises(InputError, match=f"lst.parquet: .*{words}"):
        lst.score("events.parquet", "lst.parquet")


def test_other_misuse_is_refused(events, found, ntuple):
    assert "needs a .root or .parquet" in refusal("lst", "track", "events.parquet", "--ntuple", "-o", "n.csv")
    with pytest.raises(InputError, match="tc_simIdx: there is no such branch"):
        lst.score(events, ntuple.select(list(TYPES)))
    with pytest.raises(InputError, match="ntuple=True"):
        lst.write_ntuple(found, "n.root")
    assert len(lst.track(events.slice(0, 0), ntuple=True)) == 0
