import json
import tomllib

import awkward as ak
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot

from support import ROOT, command, refusal

pytestmark = pytest.mark.command_line


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    path = tmp_path_factory.mktemp("lst") / "events.parquet"
    command("lst", "simulate", "muons", "--events", 5, "-o", path)
    return path


@pytest.fixture(scope="module")
def candidates(events):
    path = events.with_name("candidates.parquet")
    command("lst", "track", events, "-o", path)
    return path


def test_root_files_hold_what_parquet_files_do(candidates, tmp_path):
    command("lst", "simulate", "muons", "--events", 5, "-o", tmp_path / "events.root")
    command("lst", "track", tmp_path / "events.root", "-o", tmp_path / "candidates.root")
    expected = pq.read_table(candidates)
    assert len(expected) > 30
    with uproot.open(tmp_path / "candidates.root") as file:
        assert ak.to_list(file["candidates"].arrays()) == expected.to_pylist()
        assert "min_pt = 0.8" in file["driftline.settings"].member("fTitle")


@pytest.mark.parametrize("name", ["candidates.csv", "candidates.root"])
def test_every_output_format_scores_alike(name, events, candidates, tmp_path):
    command("lst", "track", events, "-o", tmp_path / name)
    scores = [command("lst", "score", events, path, "--json").stdout for path in (candidates, tmp_path / name)]
    assert scores[0] == scores[1]
    assert json.loads(scores[0])["efficiency_central"]["value"] > 0.9


def test_the_dump_leads_from_a_candidate_down_to_its_hits(events, tmp_path):
    options = ["--cleaning", "cms-2025", "--dump", tmp_path / "dump"]
    command("lst", "track", events, "-o", tmp_path / "c.parquet", *options)
    names = ("quintuplets", "triplets", "segments", "mini_doublets")
    dump = {
        name: pd.read_parquet(tmp_path / "dump" / f"{name}.parquet").set_index(["event", "index"]) for name in names
    }
    seeded = pd.read_parquet(tmp_path / "c.parquet").query("type == 'pT5'")
    assert len(seeded) > 20
    for candidate in seeded.itertuples():
        triplet = dump["quintuplets"].loc[candidate.event, candidate.constituent_1].constituent_0
        segment = dump["triplets"].loc[candidate.event, triplet].constituent_0
        doublet = dump["mini_doublets"].loc[candidate.event, int(dump["segments"].loc[candidate.event, segment].inner)]
        assert [doublet.anchor, doublet.partner] == list(candidate.hits[:2])
        assert doublet.module == candidate.modules[0]


def test_recorded_settings_repeat_the_run(events, tmp_path):
    options = ["--min-pt", 0.6, "--triplet-seeds", "--set", "max_chi2=5"]
    command("lst", "track", events, "-o", tmp_path / "first.parquet", *options)
    recorded = pq.read_schema(tmp_path / "first.parquet").metadata[b"driftline.settings"]
    assert tomllib.loads(recorded.decode()).items() >= {"min_pt": 0.6, "triplet_seeds": True, "max_chi2": 5}.items()
    (tmp_path / "settings.toml").write_bytes(recorded)
    command("lst", "track", events, "-o", tmp_path / "again.parquet", "--config", tmp_path / "settings.toml")
    assert (tmp_path / "again.parquet").read_bytes() == (tmp_path / "first.parquet").read_bytes()


def test_a_module_table_stands_for_its_tracker_and_truth_is_not_needed(events, candidates, tmp_path):
    command("lst", "geometry", "-o", tmp_path / "modules.csv")
    table = pq.read_table(events)
    unlabelled = table.drop_columns([name for name in table.column_names if "sim" in name])
    pq.write_table(unlabelled, tmp_path / "data.parquet")
    options = ["--geometry", tmp_path / "modules.csv"]
    command("lst", "track", tmp_path / "data.parquet", *options, "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").equals(pq.read_table(candidates))


def test_no_events_give_an_empty_table(events, candidates, tmp_path):
    pq.write_table(pq.read_table(events).slice(0, 0), tmp_path / "none.parquet")
    command("lst", "track", tmp_path / "none.parquet", "-o", tmp_path / "c.parquet")
    assert pq.read_table(tmp_path / "c.parquet").equals(pq.read_table(candidates).slice(0, 0))


@pytest.mark.parametrize(
    ("branch", "value", "words"),
    [
        ("ph2_detId", 4_000_000_000, "event 3: outer hit 1 has the detId 4000000000"),
        ("ph2_z", float("nan"), "event 3: outer hit 1"),
        ("see_dz", float("nan"), "event 3: seed 1"),
        ("see_etaErr", None, "see_etaErr"),
    ],
)
def test_bad_events_are_named_and_leave_no_output(branch, value, words, events, tmp_path):
    table = pq.read_table(events)
    damaged = table.drop_columns(branch)
    if value is not None:
        rows = table[branch].to_pylist()
        rows[3][1] = value
        damaged = damaged.append_column(branch, pa.array(rows, table[branch].type))
    pq.write_table(damaged, tmp_path / "bad.parquet")
    message = refusal("lst", "track", tmp_path / "bad.parquet", "-o", tmp_path / "c.parquet")
    assert "bad.parquet" in message
    assert words in message
    assert [path.name for path in tmp_path.iterdir()] == ["bad.parquet"]


def test_explain_accounts_for_every_particle(events):
    figures = json.loads(command("lst", "score", events, "--explain", "--json").stdout)
    assert sum(figure["value"] for name, figure in figures.items() if name.startswith("prompt_")) == pytest.approx(1)


def test_bench_counts_events(events):
    figures = json.loads(command("lst", "bench", events, "--passes", 1, "--seconds", 0, "--json").stdout)
    assert figures["items"] == 5
    assert "segments" in figures["stages"]


def test_the_manual_lists_the_settings():
    assert command("lst", "settings").stdout in (ROOT / "docs" / "lst-settings.md").read_text()
