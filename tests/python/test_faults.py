"""Full disks, signals and damaged files: a clear error, no partial file, and no earlier file lost."""

import ctypes
import gzip
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import driftline
from support import ROOT, command, refusal

EARLIER = b"an earlier result"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def digits(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "digits.parquet"
    pq.write_table(driftline.tpc.simulate(time_bins=100, occupancy=0.05).digits, path)
    return path


def run(*arguments, **options):
    return subprocess.run(
        ["driftline", *map(str, arguments)], stderr=subprocess.PIPE, text=True, check=False, **options
    )


def with_earlier_content(path):
    path.write_bytes(EARLIER)
    return path


def assert_untouched(output):
    assert list(output.parent.iterdir()) == [output]
    assert output.read_bytes() == EARLIER


def fill_the_disk():
    """A limit on a file's size fails a write just as a full disk does."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


@pytest.mark.parametrize(
    ("job", "name"),
    [
        ("tpc cluster", "c.parquet"),
        ("tpc cluster", "c.csv.gz"),
        ("tpc cluster", "c.root"),
        slow("tpc cluster", "c.csv"),
        slow("tpc cluster", "c.npy"),
        slow("tpc decode", "d.root"),
        slow("tpc simulate --time-bins 100 --format row_12bit", "d.zs.gz"),
        slow("lst simulate --events 20", "e.parquet"),
        slow("lst simulate --events 20", "e.root"),
    ],
)
def test_a_full_disk(job, name, digits, tmp_path):
    output = with_earlier_content(tmp_path / name)
    done = run(*job.split(), *([] if "simulate" in job else [digits]), "-o", output, preexec_fn=fill_the_disk)
    assert done.returncode == 1
    assert done.stderr.startswith(f"driftline: error: cannot write {output}: ")
    assert "File too large" in done.stderr or "quota full" in done.stderr
    assert done.stderr.count("\n") == 1
    assert_untouched(output)


def test_a_full_standard_output(digits):
    with Path("/dev/full").open("w") as full:
        done = run("tpc", "cluster", digits, "-o", "-", stdout=full)
    assert (done.returncode, done.stderr) == (1, "driftline: error: cannot write to standard output\n")


def obey_permissions():
    """Root would not, unless it gives up the capability CAP_DAC_OVERRIDE."""
    drop_capability, dac_override = 24, 1
    if os.getuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_capability, dac_override, 0, 0, 0) == 0


def test_an_unwritable_folder_is_refused_before_the_work(tmp_path):
    output = with_earlier_content(tmp_path / "c.csv")
    tmp_path.chmod(0o555)
    done = run("tpc", "cluster", "never opened.csv", "-o", output, preexec_fn=obey_permissions)
    tmp_path.chmod(0o755)
    assert done.returncode == 2
    assert f"{output}: its folder cannot be written to: Permission denied" in done.stderr
    assert_untouched(output)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL, slow(signal.SIGTERM), slow(signal.SIGHUP)])
def test_a_signal_in_the_middle_of_writing(sent, tmp_path):
    output = with_earlier_content(tmp_path / "digits.zs")
    sectors = ",".join(map(str, range(36)))
    words = ["driftline", "tpc", "simulate", "--time-bins", "200", "--format", "row_12bit", "--sectors", sectors]

    def heed_signals():
        # A background job or nohup ignores these, and the command would inherit that.
        for ignored in (signal.SIGINT, signal.SIGHUP):
            signal.signal(ignored, signal.SIG_DFL)

    with subprocess.Popen([*words, "-o", output], preexec_fn=heed_signals) as job:
        while not any(part.stat().st_size for part in tmp_path.glob(".driftline-*.part")):
            assert job.poll() is None
            time.sleep(0.005)
        job.send_signal(sent)
    assert job.returncode == -sent
    if sent == signal.SIGKILL:
        next(tmp_path.glob(".driftline-*.part")).unlink()
    assert_untouched(output)


def test_output_never_replaces_an_input(digits, tmp_path):
    (tmp_path / "link.parquet").symlink_to(digits)
    assert "overwrite" in refusal("tpc", "cluster", tmp_path / "link.parquet", "-o", digits)
    gain = with_earlier_content(tmp_path / "gain.csv")
    assert "overwrite" in refusal(
        "tpc", "cluster", digits, "--gain", gain, "-o", tmp_path / ".." / tmp_path.name / gain.name
    )
    layout = with_earlier_content(tmp_path / "module_info_OT806.csv")
    assert "overwrite" in refusal("lst", "track", "events.root", "--geometry", tmp_path, "-o", layout)
    assert gain.read_bytes() == layout.read_bytes() == EARLIER


def cuts_of(path, count=12):
    """Shortens the file step by step: first by a byte, and at last to one."""
    content = path.read_bytes()
    for size in np.linspace(len(content) - 1, 1, count, dtype=int):
        path.write_bytes(content[:size])
        yield size


@pytest.mark.parametrize("name", ["d.parquet", "d.csv.gz", "d.npy", "d.npy.gz", "d.zs.gz"])
def test_truncated_digits(name, digits, tmp_path):
    table, path = pq.read_table(digits), tmp_path / name
    with gzip.open(path, "wb", 1) if name.endswith(".gz") else path.open("wb") as file:
        if ".parquet" in name:
            pq.write_table(table, file)
        elif ".csv" in name:
            pyarrow.csv.write_csv(table, file)
        elif ".npy" in name:
            np.save(file, table.to_pandas().to_records())
        else:
            driftline.tpc.encode(table, tmp_path / "d.zs", format="row_12bit")
            file.write((tmp_path / "d.zs").read_bytes())
    assert pa.table(driftline.tpc.cluster(path)).num_rows > 100
    for _ in cuts_of(path):
        with pytest.raises(driftline.InputError, match=name):
            driftline.tpc.cluster(path)


@pytest.mark.parametrize("onnx_runtime", [False, True])
def test_a_truncated_network(onnx_runtime, digits, tmp_path):
    path = Path(shutil.copy(ROOT / "models" / "tpc" / "classifier.onnx", tmp_path))
    for _ in cuts_of(path):
        with pytest.raises(driftline.InputError, match=r"classifier\.onnx"):
            driftline.tpc.cluster(digits, classifier=path, onnx_runtime=onnx_runtime)


@pytest.mark.parametrize(("name", "count"), [("e.root", 1), slow("e.root", 8), slow("e.parquet", 4)])
def test_truncated_events(name, count, tmp_path):
    events = tmp_path / name
    command("lst", "simulate", "--events", 2, "-o", events)
    (tmp_path / "results").mkdir()
    output = with_earlier_content(tmp_path / "results" / "c.parquet")
    for _ in cuts_of(events, count):
        assert f"{events}: " in refusal("lst", "track", events, "-o", output)
    assert_untouched(output)


def test_a_changed_byte_in_our_parquet_is_noticed(digits, tmp_path):
    path = tmp_path / "digits.parquet"
    command("tpc", "decode", digits, "-o", path)
    charge = pq.read_metadata(path).row_group(0).column(4)
    content = bytearray(path.read_bytes())
    content[(charge.dictionary_page_offset or charge.data_page_offset) + charge.total_compressed_size - 10] ^= 1
    path.write_bytes(content)
    with pytest.raises(driftline.InputError, match=r"digits\.parquet: .*checksum"):
        driftline.tpc.cluster(path)
