import copy
import pickle
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import driftline
from driftline import lst, tpc
from support import GPU_BACKENDS, HAS_GPU, ROOT

GEOMETRY = {"row": range(8), "pads": [60] * 8}


@pytest.fixture(scope="module")
def digits():
    return tpc.simulate(geometry=GEOMETRY, occupancy=0.1, time_bins=500).digits


@pytest.fixture(scope="module")
def events():
    return lst.simulate("muons", events=2)


@pytest.fixture(scope="module")
def tracker():
    return lst.TrackFinder()


def test_a_pickled_cluster_finder_needs_no_files(digits, tmp_path):
    folder = shutil.copytree(ROOT / "models" / "tpc", tmp_path / "files")
    pyarrow.csv.write_csv(pa.table(GEOMETRY), folder / "rows.csv")
    (folder / "c.toml").write_text("q_tot_cutoff = 40")
    finder = tpc.ClusterFinder(
        folder / "rows.csv",
        config=folder / "c.toml",
        gain={"row": [1], "pad": [20], "gain": [3.0]},
        classifier=folder / "classifier.onnx",
        regressor=folder / "regressor.onnx",
    )
    shutil.rmtree(folder)
    twice = pickle.loads(pickle.dumps(copy.deepcopy(finder)))
    assert twice.settings.q_tot_cutoff == 40
    assert twice.cluster(digits).table.equals(finder.cluster(digits).table)
    assert twice.cluster(digits).summary.rejected_peaks > 0


def test_a_pickled_cluster_finder_keeps_its_preset_and_pad_plane():
    finder = tpc.ClusterFinder(GEOMETRY, preset="o2-2024", skip_bad_pages=True, pedestal=0.1)
    loaded = pickle.loads(pickle.dumps(finder))
    assert (loaded.settings.noisy_blind_spots, loaded.settings) == (True, finder.settings)
    assert loaded.pad_rows()["pads"].to_pylist() == GEOMETRY["pads"]


def test_a_pickled_track_finder_needs_no_files(events, tmp_path):
    folder = shutil.copytree(ROOT / "models" / "lst", tmp_path / "files")
    (folder / "c.toml").write_text("min_pt = 3")
    finder = lst.TrackFinder(config=folder / "c.toml", networks=folder, cleaning="cms-2025")
    shutil.rmtree(folder)
    loaded = pickle.loads(pickle.dumps(finder))
    assert (loaded.settings.min_pt, loaded.settings) == (3, finder.settings)
    assert len(loaded.track(events)) > 0
    assert loaded.track(events).table.equals(finder.track(events).table)


def test_results_and_errors_can_be_pickled(digits, events, tracker):
    for found in (tpc.cluster(digits, geometry=GEOMETRY, dump=True), tracker.track(events, dump=True)):
        loaded = pickle.loads(pickle.dumps(found))
        assert (loaded, repr(loaded)) == (found, repr(found))
    assert tracker.track(events).summary != tracker.track(events.slice(1)).summary
    assert type(pickle.loads(pickle.dumps(driftline.InputError("why")))) is driftline.InputError


def test_threads_share_a_finder_across_geometries():
    finder = tpc.ClusterFinder(threads=1)
    random = np.random.default_rng(1)
    frames = [random.integers(-200, 50, (3, 20 + number % 3, 200)).clip(0) for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda frame: finder.cluster(frame, axes="row,pad,time"), frames))
    assert found == [tpc.cluster(frame, axes="row,pad,time") for frame in frames]
    assert all(found)


@pytest.mark.parametrize("backend", GPU_BACKENDS)
def test_the_gpus_kernels_give_the_same_tables(backend, digits, events, tracker):
    options = {"backend": backend, "device": 0, "device_memory": 2e9}
    assert tpc.cluster(digits, geometry=GEOMETRY, **options).table.equals(tpc.cluster(digits, geometry=GEOMETRY).table)
    assert lst.track(events, **options).table.equals(tracker.track(events).table)


def test_what_a_gpu_cannot_do_raises(digits):
    assert bool(driftline.gpu_names()) == HAS_GPU
    with pytest.raises(driftline.DeviceMemoryError) as raised:
        tpc.cluster(digits, geometry=GEOMETRY, backend="cuda-on-host", device_memory=1000)
    assert isinstance(raised.value, driftline.DeviceError)
    with pytest.raises(driftline.InputError, match="device_memory"):
        tpc.ClusterFinder(device_memory=-1)
    with pytest.raises(driftline.InputError, match=r"GPU|CUDA"):
        tpc.ClusterFinder(backend="cuda", device=len(driftline.gpu_names()))


class Interrupted(Exception):
    pass


def interrupt(call):
    """Signals from another thread, which can only run because the call has released the GIL.

    A call that ignored signals would meet the handler just once, after its end. So the handler first lets it go on.
    """
    frames, done = [], threading.Event()

    def handler(_, frame):
        frames.append((frame.f_code, frame.f_lasti))
        if frames[-2:] == [frames[-1]] * 2 and "driftline" in frame.f_globals["__name__"]:
            done.set()
            raise Interrupted

    def keep_signalling():
        while not done.wait(0.01):
            signal.raise_signal(signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, handler)
    signaller = threading.Thread(target=keep_signalling)
    signaller.start()
    try:
        with pytest.raises(Interrupted):
            call()
    finally:
        done.set()
        signaller.join()
        signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_stops_the_simulations():
    interrupt(lambda: tpc.simulate(sectors=range(36), time_bins=300))
    interrupt(lambda: lst.simulate("jets", events=2000))


def test_ctrl_c_stops_tracking_and_leaves_the_finder_usable(events, tracker):
    before = tracker.track(events)
    many = events.take([0] * 20_000)
    interrupt(lambda: tracker.track(many))
    assert tracker.track(events) == before


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_cluster_finding_and_leaves_the_finder_usable(digits, threads):
    finder = tpc.ClusterFinder(GEOMETRY, neural=True, threads=threads)
    before = finder.cluster(digits)
    copies = 2000
    long = {name: np.tile(digits[name], copies) for name in digits.column_names}
    long["time"] += np.repeat(500 * np.arange(copies, dtype=long["time"].dtype), len(digits))
    long = pa.table(long)
    interrupt(lambda: finder.cluster(long))
    assert finder.cluster(digits) == before
