"""Many files on Dask. Every scheduler and worker here is on loopback."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import onnx
import psutil
import pytest
from distributed import Client

import driftline
from driftline import batch
from driftline.batch.command import Command
from driftline.batch.fingerprint import fingerprint
from manual import snippets_of
from support import ROOT, command

BATCH = [sys.executable, "-m", "driftline.batch"]


def write_digits(path, pad=20):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"row,pad,time,charge\n3,{pad},100,60\n3,{pad + 1},100,20\n")
    return path


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def batch_command(*arguments, code=0):
    done = subprocess.run([*BATCH, *map(str, arguments)], capture_output=True, text=True, check=False, timeout=240)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def statuses(report):
    return [outcome.status for outcome in report.files]


def serial(engine, source, output, *options):
    command(engine, "cluster" if engine == "tpc" else "track", source, "-o", output, *options)
    return output.read_bytes()


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    """A folder that comes first on PATH."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
    return tmp_path / "tools"


@pytest.fixture
def before_driftline(tools):
    """Makes the driftline command run some lines of shell first. They find the input in $3."""
    real = shlex.quote(shutil.which("driftline"))
    return lambda lines: write_script(tools / "driftline", f'{lines}\nexec {real} "$@"')


@pytest.fixture(scope="module")
def client():
    with batch.Local(2).connect(files=2, threads=1) as connected:
        yield connected


def test_the_local_cluster_listens_on_loopback_alone(client):
    listening = {each.laddr.ip for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}
    assert listening == {"127.0.0.1"}
    assert "bokeh" not in sys.modules


def test_the_command_line_reports_a_bad_file_and_goes_on(tmp_path):
    odd = "run 2/-é $(touch x); 'a'"
    inputs = [write_digits(Path("run 1/digits.csv")), Path("run 1/bad.csv"), write_digits(Path(f"{odd}.csv"), 30)]
    inputs[1].write_text("row,pad,time,charge\n1,2,3,high\n")
    Path("list").write_text(f"{inputs[1]}\n\n{inputs[2]}\nabsent.csv\n")
    options = ["--preset", "o2-2024", "--packed", "--set", "time_shift=2"]
    log = batch_command("tpc", *options, inputs[0], "-o", "out", "@list", "--format", "csv", "--dump", "stages", code=2)
    assert f"error: {tmp_path / inputs[1]}: column charge" in log
    assert "2 done, 2 refused" in log

    summary = json.loads(Path("out/summary.json").read_text())
    assert summary["options"] == options
    assert [file["status"] for file in summary["files"]] == ["done", "refused", "done", "refused"]
    assert summary["files"][0]["message"].startswith("1 cluster from 2 digits")
    assert Path("out", inputs[2]).read_bytes() == serial("tpc", inputs[2], Path("serial.csv"), *options)
    assert Path("stages", odd, "peaks.csv.gz").exists()
    assert not Path("out", inputs[1]).exists()


def test_a_rerun_does_only_what_changed(client):
    inputs = [write_digits(Path(f"{name}.csv")) for name in "abcd"]
    gain = Path("gain.csv")
    gain.write_text("row,pad,gain\n3,20,1.5\n")

    def run(sources):
        return batch.run("tpc", sources, "out", gain=gain, cluster=client)

    first = run(inputs)
    assert statuses(first) == ["done"] * 4
    write_digits(inputs[0], 40)
    first.outputs[1].unlink()
    inputs[2].write_text("broken")
    second = run(inputs)
    assert statuses(second) == ["done", "done", "refused", "skipped"]
    assert "left from an earlier run" in second.failures[0].warnings[0]
    assert second.files[3].message == first.files[3].message
    gain.write_text("row,pad,gain\n3,20,1.6\n")
    assert statuses(run(inputs[3:])) == ["done"]


def test_the_fingerprint_follows_options_their_files_and_the_program(tmp_path):
    Path("geometry").mkdir()
    model = onnx.load(ROOT / "models" / "tpc" / "classifier.onnx")
    onnx.save(model, "classifier.onnx", save_as_external_data=True, location="weights", size_threshold=0)
    files = [Path(name) for name in ("program", "settings.toml", "geometry/modules.csv", "classifier.onnx", "weights")]
    for file in files[:3]:
        file.write_text("text")
    plain = replace(Command.of("tpc"), program=files[0])
    keywords = {"config": files[1], "channel_map": "geometry", "classifier": files[3]}
    chosen = plain.with_keywords(keywords)
    seen = [fingerprint(plain.with_keywords(keywords | {"packed": True}), "1"), fingerprint(chosen, "0")]
    seen.append(fingerprint(chosen, "1"))
    for file in files:
        file.write_bytes(file.read_bytes() + b" ")
        seen.append(fingerprint(chosen, "1"))
    assert len(set(seen)) == len(seen)
    files[1].touch()
    (tmp_path / "unrelated.txt").touch()
    assert fingerprint(chosen, "1") == seen[-1]


def test_keywords_become_the_commands_options():
    keywords = {"q_max_cutoff": 5, "set": {"cfQMaxCutoff": 4}, "labels": False, "neural": False, "gain": None}
    chosen = Command.of("tpc").with_keywords(keywords | {"axes": ("pad", "time"), "branch_per_sector": True})
    expected = "--set cfQMaxCutoff=4 --axes pad,time --branch-per-sector --no-labels --set q_max_cutoff=5"
    assert chosen.option_words() == expected.split()


@pytest.mark.parametrize(
    ("inputs", "options", "cause"),
    [
        (["a.csv"], {"q_max_cutof": 3}, "nearest name is q_max_cutoff"),
        (["a.csv"], {"gain": "absent.csv"}, "absent.csv: no such file"),
        (["a.csv"], {"format": "zs"}, "the format must be"),
        (["a.csv"], {"cluster": batch.Local(0)}, "at least one worker"),
        (["a.csv", "a.npy.gz"], {}, "would both be written to"),
        (["a.csv", "out/a.parquet"], {}, "would overwrite an input"),
        (["out/a/peaks.csv.gz", "a.csv"], {"dump": "out"}, "where stages would be dumped"),
        (["."], {}, "this is a folder"),
        ([], {}, "no inputs"),
    ],
)
def test_bad_usage_is_refused_before_any_work(inputs, options, cause):
    with pytest.raises(driftline.InputError, match=cause):
        batch.run("tpc", inputs, "out", **options)
    assert not Path("out").exists()


def test_a_crash_costs_one_file(client, before_driftline):
    before_driftline('case "$3" in */b.csv) kill -KILL $$;; esac')
    report = batch.run("tpc", [write_digits(Path(f"{name}.csv")) for name in "ab"], "out", cluster=client)
    assert statuses(report) == ["done", "failed"]
    assert "Killed" in report.failures[0].message


@pytest.mark.slow
def test_tracking_from_root_and_parquet(client):
    inputs = [Path("a.root"), Path("b.parquet")]
    for seed, events in enumerate(inputs):
        command("lst", "simulate", "--events", 2, "--seed", seed, "-o", events)
    report = batch.run("lst", inputs, "out", min_pt=1.5, networks="none", cluster=client)
    for events, output in zip(inputs, report.outputs, strict=True):
        assert output.read_bytes() == serial("lst", events, Path("s.parquet"), "--min-pt", 1.5, "--networks", "none")


def test_outputs_equal_a_serial_runs_when_a_worker_is_killed(before_driftline):
    inputs = [write_digits(Path(f"{number}.csv"), 10 + number) for number in range(4)]
    expected = [serial("tpc", source, Path("serial.parquet")) for source in inputs]
    # The first worker to take this file is killed, with the file's process under way.
    before_driftline('case "$3" in */1.csv) mkdir killed 2>/dev/null && kill -KILL $PPID;; esac')
    with ExitStack() as cleanup:

        def start(role, *options):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            words = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", "address", *local]
            process = cleanup.enter_context(subprocess.Popen([*words, *options], stderr=subprocess.DEVNULL))
            cleanup.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        with Client(scheduler_file="address", timeout=120, set_as_default=False) as watcher:
            watcher.wait_for_workers(2, timeout=120)
            report = batch.run("tpc", inputs, "out", cluster=watcher.scheduler.address)
        assert {worker.poll() for worker in workers} == {None, -9}
    assert statuses(report) == ["done"] * 4
    assert [output.read_bytes() for output in report.outputs] == expected


# These stand in for a batch system: they keep each job's script, and run it here.
SBATCH = """cp "$1" job-$$.sh
sh job-$$.sh >/dev/null 2>&1 &
echo Submitted batch job $!"""
CONDOR_SUBMIT = r"""cp "$1" job-$$.sh
sh -c "exec $(sed -n "s/^Arguments = \"-c '\(.*\)'\"$/\1/p" "$1" | sed "s/''/'/g")" >/dev/null 2>&1 &
echo "1 job(s) submitted to cluster $!." """
CANCEL = 'echo "$1" >>cancelled'


@pytest.fixture
def farm(tools, monkeypatch, tmp_path):
    for name, body in {
        "sbatch": SBATCH,
        "scancel": CANCEL,
        "condor_submit": CONDOR_SUBMIT,
        "condor_rm": CANCEL,
    }.items():
        write_script(tools / name, body)
    site = {"interface": "lo", "death-timeout": 20}
    config = {
        "jobqueue": {"slurm": site | {"queue": "short"}, "htcondor": site},
        "distributed": {"deploy": {"lost-worker-timeout": "100ms"}},
    }
    Path("jobqueue.yaml").write_text(json.dumps(config))
    monkeypatch.setenv("DASK_CONFIG", str(tmp_path / "jobqueue.yaml"))


@pytest.mark.slow
@pytest.mark.usefixtures("farm")
@pytest.mark.parametrize(
    ("system", "lines"),
    [
        ("slurm", ["#SBATCH -p short", "#SBATCH --cpus-per-task=2", "#SBATCH --mem=3G"]),
        ("htcondor", ["MY.DaskWorkerCores = 2", f"MY.DaskWorkerMemory = {3 << 30}"]),
    ],
)
def test_a_farm_gets_jobs_and_a_lost_one_is_replaced(system, lines, before_driftline):
    source = write_digits(Path("$(touch x).csv"))
    expected = serial("tpc", source, Path("serial.parquet"))
    # A worker's parent is its nanny, which would restart it.
    before_driftline('case "$3" in *x*.csv) mkdir lost 2>/dev/null && kill -KILL $(ps -o ppid= $PPID) $PPID;; esac')
    batch_command("tpc", source, "-o", "out", "--cluster", system, "--threads", 2, "--memory", "3 GiB")
    assert Path("out/$(touch x).parquet").read_bytes() == expected
    scripts = [script.read_text() for script in Path().glob("job-*.sh")]
    assert len(scripts) == len(set(Path("cancelled").read_text().split())) == 2
    assert set(lines) <= set(scripts[0].splitlines())
    assert "touch" not in scripts[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "configured", "line"),
    [
        ("slurm", False, "#SBATCH -t 00:30:00"),
        ("slurm", True, "#SBATCH -t 02:00:00"),
        ("htcondor", True, '+JobFlavour = "longlunch"'),
    ],
)
def test_the_manuals_site_settings_reach_the_job_scripts(system, configured, line, tools, monkeypatch):
    (site,) = (snippet.code for snippet in snippets_of(ROOT / "docs" / "batch.md") if snippet.language == "yaml")
    Path("config").mkdir()
    Path("config/loopback.yaml").write_text(json.dumps({"jobqueue": {system: {"interface": "lo"}}}))
    Path("config/jobqueue.yaml").write_text(site if configured else "")
    monkeypatch.setenv("DASK_CONFIG", "config")
    for name in ("sbatch", "condor_submit"):
        write_script(tools / name, 'cp "$1" job.sh; exit 1')
    batch_command("tpc", write_digits(Path("a.csv")), "-o", "out", "--cluster", system, code=1)
    assert line in Path("job.sh").read_text().splitlines()


@pytest.mark.slow
@pytest.mark.usefixtures("farm")
def test_a_refused_submission_ends_the_run(tools):
    write_script(tools / "sbatch", "echo no such partition >&2; exit 1")
    log = batch_command("tpc", write_digits(Path("a.csv")), "-o", "out", "--cluster", "slurm", code=1)
    assert "cannot submit a job to slurm" in log
    assert "no such partition" in log


@pytest.mark.slow
@pytest.mark.usefixtures("farm")
@pytest.mark.parametrize("name", ["INT", "TERM"])
def test_an_interrupted_run_cancels_its_jobs(name, tools):
    write_script(tools / "sbatch", f"(sleep 2; kill -{name} $PPID) >/dev/null 2>&1 &\necho Submitted batch job 7")
    assert "interrupted" in batch_command(
        "tpc", write_digits(Path("a.csv")), "-o", "out", "--cluster", "slurm", code=130
    )
    assert set(Path("cancelled").read_text().split()) == {"7"}
