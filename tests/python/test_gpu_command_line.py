import pyarrow.parquet as pq
import pytest

from support import GPU_BACKENDS, HAS_GPU, command, refusal

pytestmark = pytest.mark.command_line


@pytest.mark.parametrize("backend", GPU_BACKENDS)
def test_pages_give_the_same_file_as_on_the_cpu(backend, tmp_path):
    pages, expected, found = (tmp_path / name for name in ("frame.zs", "cpu.parquet", "gpu.parquet"))
    command("tpc", "simulate", "--time-bins", 20, "--occupancy", 0.02, "--channel-map", "stand-in", "-o", pages)
    options = ["tpc", "cluster", pages, "--channel-map", "stand-in", "--neural"]
    command(*options, "-o", expected)
    command(*options, "-o", found, "--backend", backend)
    assert found.read_bytes() == expected.read_bytes()
    assert pq.read_table(found).num_rows > 100
    summary = command(*options, "-o", found, "--backend", backend, "--onnx-runtime").stderr
    assert "ONNX Runtime on the " in summary


@pytest.mark.parametrize("backend", GPU_BACKENDS)
def test_events_give_the_same_file_as_on_the_cpu(backend, tmp_path):
    events, expected, found = (tmp_path / f"{name}.parquet" for name in ("events", "cpu", "gpu"))
    command("lst", "simulate", "displaced", "--events", 4, "-o", events)
    command("lst", "track", events, "-o", expected)
    command("lst", "track", events, "-o", found, "--backend", backend)
    assert found.read_bytes() == expected.read_bytes()
    assert pq.read_table(found).num_rows > 10
    starved = command("lst", "track", events, "-o", found, "--backend", backend, "--device-memory", "1MB", code=1)
    assert "1.0 MB of the device's may be used" in starved.stderr


@pytest.mark.skipif(HAS_GPU, reason="this machine has a GPU")
@pytest.mark.parametrize("job", [("tpc", "cluster"), ("lst", "track")])
def test_without_a_gpu_cuda_is_refused_before_any_input_is_read(job, tmp_path):
    assert "the back end cuda" in refusal(*job, tmp_path / "absent.parquet", "-o", "-", "--backend", "cuda")
