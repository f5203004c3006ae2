"""`driftline.silicon`, and its batches."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftline import InputError, batch, silicon
from silicon_support import EVENTS, cells_of, hits_of
from support import ROOT, command

FINDER = silicon.TrackFinder("builtin")


def test_every_form_of_the_hits_gives_the_same_tracks():
    found = FINDER.track(EVENTS[0])
    assert len(found) == found.summary.tracks > 50
    frame = EVENTS[0].hits.to_pandas()
    forms = [frame, frame.to_records(), {name: frame[name].to_numpy() for name in frame}, frame.sample(frac=1)]
    with ThreadPoolExecutor(2) as threads:
        assert all(pa.table(other).equals(found.table) for other in threads.map(FINDER.track, forms))
    assert FINDER.track(hits_of(EVENTS[0]), cells=cells_of(EVENTS[0])).table.equals(found.table)
    assert FINDER.track(iter(EVENTS), entries=0).table.equals(found.table)


def test_hits_keep_their_own_ids():
    found = FINDER.track(EVENTS[0])
    shifted = FINDER.track(EVENTS[0].hits.to_pandas().eval("hit_id = hit_id + 2 ** 40"))
    assert np.array_equal(np.concatenate(shifted["hit_ids"]), np.concatenate(found["hit_ids"]) + 2**40)
    assert shifted.submission["track_id"].equals(found.submission["track_id"])


def test_a_pickled_finder_needs_no_files(tmp_path):
    shutil.copytree(ROOT / "models" / "silicon", tmp_path / "networks")
    pq.write_table(FINDER.modules(), tmp_path / "modules.parquet")
    field = {"r": [0, 0, 2000, 2000], "z": [-4000, 4000] * 2, "br": [0] * 4, "bz": [2] * 4}
    finder = silicon.TrackFinder(tmp_path / "modules.parquet", field=field, networks=tmp_path / "networks", min_pt=0.4)
    stored = pickle.dumps(finder)
    shutil.rmtree(tmp_path / "networks")
    (tmp_path / "modules.parquet").unlink()
    found, again = finder.track(EVENTS), pickle.loads(pickle.dumps(pickle.loads(stored).track(EVENTS)))
    assert again.table.equals(found.table, check_metadata=True)
    assert (again.summary, again.submission) == (found.summary, found.submission)


def test_samples_name_rows_of_the_event():
    samples = FINDER.samples(EVENTS[0])
    assert set(samples) == {path.stem for path in (ROOT / "models" / "silicon").glob("*.onnx")}
    for features, starts, hits in samples.values():
        assert len(features) == len(starts) - 1 > 0
        assert (starts[0], starts[-1]) == (0, len(hits))
        assert hits.max() < len(EVENTS[0])
    with pytest.raises(InputError, match="one event at a time"):
        FINDER.samples(EVENTS)


def test_a_batch_takes_a_folder_and_notices_new_cells(tmp_path):
    def run():
        report = batch.run("silicon", [toy], tmp_path / "out", geometry="builtin", cluster=batch.Local(workers=1))
        return [outcome.status for outcome in report.files]

    toy = tmp_path / "toy"
    command("silicon", "simulate", "-o", toy, "--events", 2, "--pileup", 3)
    assert run() == ["done", "done"]
    written = pd.read_parquet(tmp_path / "out" / "event000000001-tracks.parquet")
    pd.testing.assert_frame_equal(written, FINDER.track(EVENTS[1]).table.to_pandas())
    cells_of(EVENTS[1]).to_csv(toy / "event000000001-cells.csv")
    assert run() == ["skipped", "done"]
