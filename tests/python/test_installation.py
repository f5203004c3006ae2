"""Each way to install, from a copy of the sources and into places that know nothing of the checkout.

The builds are not optimised and share a compiler cache, so that each source is compiled about once.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import driftline
from support import ROOT, command

pytestmark = pytest.mark.slow

CONSUMER = ROOT / "tests" / "installation"
QUICK = {
    "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
    "CMAKE_CXX_FLAGS_RELEASE": "-O0",
    "CMAKE_UNITY_BUILD": "ON",
    "CMAKE_UNITY_BUILD_BATCH_SIZE": "14",
    "DRIFTLINE_CUDA": "OFF",
}
QUICK_CMAKE = [f"-D{name}={value}" for name, value in QUICK.items()]
QUICK_PIP = ["-Cbuild-dir=build", *(f"-Ccmake.define.{name}={value}" for name, value in QUICK.items())]
BARE = {"PATH": os.defpath}


def run(*words, code=0, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == code, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stderr if code else done.stdout


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """pip clones into TMPDIR, so every copy of the sources lies at one depth here and ccache takes them for one."""
    folder = tmp_path_factory.mktemp("installation")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(folder))
        patch.setenv("CCACHE_BASEDIR", str(folder))
        patch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", os.getenv("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count())))
        patch.delenv("PYTHONPATH")
        yield folder


@pytest.fixture(scope="module")
def repository(place):
    """The working tree, committed."""
    folder = place / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "All", cwd=folder)
    return folder


@pytest.fixture
def source(repository, place):
    folder = place / "source"
    run("git", "clone", repository, folder)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def configure_consumer(folder, prefix, *options, code=0):
    shutil.copytree(CONSUMER, folder, dirs_exist_ok=True)
    return run("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}", *options, cwd=folder, code=code)


def check_consumer(folder, with_cuda):
    run("cmake", "--build", folder / "build")
    peaks, candidates, tracks, cuda = map(int, run(folder / "build" / "both_engines", env=BARE).split())
    assert (peaks, cuda) == (1, with_cuda)
    assert candidates == len(driftline.lst.track(driftline.lst.simulate(events=1))) > 0
    assert tracks == len(driftline.silicon.track(driftline.silicon.simulate(pileup=0), "builtin")) > 0


def test_the_core_installs_with_highway_and_tbb_alone(source, tmp_path):
    others = ("Arrow", "Parquet", "tomlplusplus", "CLI11", "indicators", "ROOT", "CUDAToolkit")
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in others]
    run("cmake", "-GNinja", "-Bbuild", "-DDRIFTLINE_ARROW=OFF", *QUICK_CMAKE, *hidden, cwd=source)
    run("cmake", "--build", source / "build")
    headers = run("ninja", "-C", source / "build", "-t", "deps")
    assert set(re.findall(rf"{re.escape(sys.prefix)}/include/([^/\s]+)", headers)) == {"hwy", "oneapi"}
    run("cmake", "--install", source / "build", "--prefix", tmp_path / "first")
    shutil.rmtree(source)
    prefix = (tmp_path / "first").rename(tmp_path / "moved")

    configure_consumer(tmp_path / "consumer", prefix, *hidden)
    check_consumer(tmp_path / "consumer", with_cuda=False)
    assert "-DDRIFTLINE_ARROW=ON" in configure_consumer(tmp_path / "greedy", prefix, "-DCOMPONENTS=io", code=1)


def test_the_development_build_installs_with_all_that_it_has(tmp_path):
    build = Path(shutil.which("driftline")).parents[1]
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    program = tmp_path / "prefix" / "bin" / "driftline"
    run(program, "lst", "simulate", "muons", "--events", 3, "-o", "events.root", cwd=tmp_path, env=BARE)

    configure_consumer(tmp_path / "consumer", tmp_path / "prefix", "-DCOMPONENTS=root")
    check_consumer(tmp_path / "consumer", with_cuda=driftline.built_with_cuda())
    assert run(tmp_path / "consumer" / "build" / "count_events", cwd=tmp_path, env=BARE) == "3\n"


def new_environment(folder):
    run(sys.executable, "-m", "venv", folder / "venv")
    return folder / "venv" / "bin"


def check_package(programs, folder):
    """Nothing is activated, and no variable leads to the checkout or its environment."""
    script = shutil.copy(CONSUMER / "both_engines.py", folder)
    report = json.loads(run(programs / "python", script, cwd=folder, env=BARE))
    expected = json.loads(run(sys.executable, script, cwd=Path(driftline.__file__).parents[1], env={"PYTHONPATH": "."}))
    libraries = [path for path in report.pop("libraries") if re.search("libarrow|libparquet|libtbb|libhwy", path)]
    del expected["libraries"]
    assert report == expected
    assert len(libraries) >= 4
    assert all(Path(path).is_relative_to(programs.parent) for path in libraries), libraries

    def installed(*words, code=0):
        return run(programs / "driftline", *words, cwd=folder, env=BARE, code=code)

    installed("tpc", "simulate", "--occupancy", 0.02, "--time-bins", 100, "-o", "digits.parquet")
    installed("lst", "simulate", "muons", "--events", 2, "-o", "events.parquet")
    for job, given in ((("tpc", "cluster", "--neural"), "digits.parquet"), (("lst", "track"), "events.parquet")):
        installed(*job, given, "-o", "theirs.parquet")
        command(*job, folder / given, "-o", folder / "ours.parquet")
        assert pq.read_table(folder / "theirs.parquet").equals(pq.read_table(folder / "ours.parquet"))
    assert "DRIFTLINE_ROOT" in installed("lst", "track", "events.parquet", "-o", "c.root", code=2)
    # These hand over to Python.
    installed("lst", "compare", "theirs.parquet", "ours.parquet")
    assert "pip install torch" in installed("lst", "train", "events.parquet", "-o", "networks", code=1)


def test_a_wheel_installs_into_a_clean_environment(source, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", *QUICK_PIP, "-w", tmp_path, source)
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.name.startswith(f"driftline-{driftline.__version__}-")
    with zipfile.ZipFile(wheel) as archive:
        assert {"driftline/py.typed", "driftline/_native.pyi", "driftline/settings.pyi"} < set(archive.namelist())
    programs = new_environment(tmp_path)
    run(programs / "pip", "install", wheel)
    check_package(programs, tmp_path)


def test_a_git_url_installs_into_a_clean_environment(repository, tmp_path):
    programs = new_environment(tmp_path)
    run(programs / "pip", "install", *QUICK_PIP, f"git+{repository.as_uri()}")
    check_package(programs, tmp_path)
