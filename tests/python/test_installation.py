"""Each way to install, from a copy of the sources and into places that know nothing of the checkout.

The wheel is that of ./run wheel. The other builds are not optimised, and share a compiler cache.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import driftline
from support import ROOT
from test_tpc_neural import DIGITS, agreement, flags_of

pytestmark = pytest.mark.slow

CONSUMER = ROOT / "tests" / "installation"
DATA = ROOT / "tests" / "data"
ANY_NETWORK = ("tpc", "cluster", DIGITS, *flags_of("conv"), "--packed", "-o", "-")
QUICK = {
    "CMAKE_CXX_COMPILER_LAUNCHER": shutil.which("ccache"),
    # This type of build has the fewest instruction sets.
    "CMAKE_BUILD_TYPE": "Sanitize",
    "CMAKE_CXX_FLAGS_SANITIZE": "-O0",
    "CMAKE_UNITY_BUILD": "ON",
    "CMAKE_UNITY_BUILD_BATCH_SIZE": "14",
    "DRIFTLINE_CUDA": "OFF",
}
QUICK_CMAKE = [f"-D{name}={value}" for name, value in QUICK.items()]
PIP_SETTINGS = {"build-dir": "build", "cmake.build-type": QUICK["CMAKE_BUILD_TYPE"]}
PIP_SETTINGS |= {f"cmake.define.{name}": value for name, value in QUICK.items() if name != "CMAKE_BUILD_TYPE"}
QUICK_PIP = [f"--config-settings={name}={value}" for name, value in PIP_SETTINGS.items()]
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
    """Of the system's Python, whose C++ runtime is older than the compiler's."""
    run(shutil.which("python3", path=os.defpath), "-m", "venv", folder / "venv", env=BARE)
    return folder / "venv" / "bin"


def installed(programs, *words, code=0):
    """Nothing is activated, and no variable leads to the checkout or its environment."""
    return run(programs / "driftline", *words, cwd=programs.parents[1], env=BARE, code=code)


def assert_same_result(programs, *words):
    folder = programs.parents[1]
    installed(programs, *words, "-o", "theirs.parquet")
    run("driftline", *words, "-o", "ours.parquet", cwd=folder)
    ours = pq.read_table(folder / "ours.parquet")
    assert len(ours) > 0
    assert pq.read_table(folder / "theirs.parquet").equals(ours)


def check_module(programs):
    folder = programs.parents[1]
    script = shutil.copy(CONSUMER / "both_engines.py", folder)
    report = json.loads(run(programs / "python", script, cwd=folder, env=BARE))
    expected = json.loads(run(sys.executable, script, cwd=Path(driftline.__file__).parents[1], env={"PYTHONPATH": "."}))
    libraries = report.pop("libraries")
    del expected["libraries"]
    assert report == expected
    assert [path for path in libraries if path.startswith(str(ROOT))] == []
    carried = [path for path in libraries if re.search("lib(driftline_)?(arrow|parquet|tbb|hwy)", path)]
    assert len(carried) >= 5
    assert all(Path(path).is_relative_to(programs.parent) for path in carried), carried


def check_commands(programs):
    installed(programs, "tpc", "simulate", "--occupancy", 0.02, "--time-bins", 100, "-o", "digits.parquet")
    installed(programs, "silicon", "simulate", "--pileup", 1, "-o", "hits")
    installed(programs, "lst", "simulate", "jets", "--events", 2, "-o", "events.parquet")
    assert_same_result(programs, "tpc", "cluster", "--neural", "digits.parquet")
    assert_same_result(programs, "silicon", "track", "hits", "--geometry", "hits/detectors.csv")
    assert_same_result(programs, "lst", "track", "events.parquet")
    # These hand over to Python.
    installed(programs, "lst", "compare", "theirs.parquet", "ours.parquet")
    assert "pip install torch" in installed(programs, "lst", "train", "events.parquet", "-o", "networks", code=1)
    # Parquet's library throws this, and the extension catches it.
    whole = (programs.parents[1] / "events.parquet").read_bytes()
    (programs.parents[1] / "damaged.parquet").write_bytes(whole[:-300] + bytes(292) + whole[-8:])
    assert "damaged.parquet" in installed(programs, "lst", "track", "damaged.parquet", "-o", "-", code=2)


def check_extras(programs):
    assert_same_result(programs, "lst", "track", DATA / "released" / "lst" / "muons.root")
    assert_same_result(programs, "tpc", "cluster", DATA / "o2" / "tpcdigits.root")
    installed(programs, "tpc", "cluster", DATA / "o2" / "tpcdigits.root", "-o", "tpc-native-clusters.root")
    assert_same_result(programs, "tpc", "decode", "tpc-native-clusters.root")
    # ONNX Runtime's sums may differ between its releases, so the bounds are those of the tests against O2.
    found = installed(programs, *ANY_NETWORK, "--threads", 2)
    expected = pyarrow.csv.read_csv(DATA / "tpc_neural" / "conv_clusters.csv.gz")
    assert agreement(pyarrow.csv.read_csv(io.BytesIO(found.encode())), expected, 2) >= 0.99


@pytest.fixture(scope="module")
def wheel():
    run(ROOT / "run", "wheel", env=os.environ | {"PATH": f"{os.defpath}:{os.environ['PATH']}"})
    return max((ROOT / "dist").glob("*.whl"), key=lambda path: path.stat().st_mtime)


def test_the_wheel_installs_into_a_clean_environment(wheel, tmp_path):
    assert re.fullmatch(rf"driftline-{driftline.__version__}-cp31\d-(cp311|abi3)-.*manylinux_2_28_.*", wheel.name)
    with zipfile.ZipFile(wheel) as archive:
        assert {"driftline/py.typed", "driftline/_native.pyi", "driftline/settings.pyi"} < set(archive.namelist())
    programs = new_environment(tmp_path)
    run(programs / "pip", "install", wheel)
    check_module(programs)
    check_commands(programs)
    assert "pip install uproot" in installed(programs, "lst", "track", "events.parquet", "-o", "c.root", code=2)
    assert "pip install onnxruntime" in installed(programs, *ANY_NETWORK, code=2)
    run(programs / "pip", "install", f"{wheel}[root,onnx]")
    check_extras(programs)
    # The oldest that is allowed, and the one whose libraries the wheel carries.
    for version in (17, 24):
        run(programs / "pip", "install", f"pyarrow=={version}.*")
        check_module(programs)


def test_a_git_url_installs_into_the_documented_environment(repository, tmp_path):
    micromamba = shutil.which("micromamba") or pytest.skip("needs micromamba")
    outside = {name: value for name, value in os.environ.items() if sys.prefix not in value} | BARE
    prefix = ("--prefix", tmp_path / "environment")
    run(micromamba, "create", "--yes", *prefix, "-f", ROOT / "environment/run.yml", "python=3.11", "pip", env=outside)
    wanted = f"driftline[root,onnx] @ git+{repository.as_uri()}"
    run(micromamba, "run", *prefix, "pip", "install", *QUICK_PIP, wanted, env=outside)
    programs = tmp_path / "environment" / "bin"
    check_module(programs)
    check_commands(programs)
    check_extras(programs)


def complaint(folder, *options):
    errors = run("cmake", "-GNinja", "-S", ROOT, "-B", folder / "build", *options, code=1)
    (line,) = re.findall(r"^ +Driftline (.*); run ./run wheel, or build in .*", errors, re.MULTILINE)
    return line


def test_missing_libraries_are_named_together(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("HWY", "CLI11")]
    assert complaint(tmp_path, *hidden) == "cannot find Highway 1.3 or later, CLI11"


def test_an_old_compiler_is_refused(tmp_path):
    system = shutil.which("g++", path=os.defpath)
    if system is None or int(run(system, "-dumpversion").split(".")[0]) >= 14:
        pytest.skip("the system has no old compiler")
    assert "needs GCC 14 or later" in complaint(tmp_path, f"-DCMAKE_CXX_COMPILER={system}")


def test_headers_of_python_that_the_compiler_cannot_read_are_refused(tmp_path):
    """As conda's compiler cannot read Debian's."""
    real = Path(sysconfig.get_path("include"))
    headers = shutil.copytree(real, tmp_path / real.name)
    (headers / "pyport.h").write_text("#include <elsewhere/pyport.h>\n")
    line = complaint(tmp_path, "-DDRIFTLINE_PYTHON=ON", f"-DPython_INCLUDE_DIR={headers}")
    assert line.startswith(f"cannot compile the Python headers in {headers} with ")


def test_an_old_arrow_is_refused(tmp_path):
    for name in ("Arrow", "Parquet"):
        target = f"add_library({name}::{name.lower()}_shared INTERFACE IMPORTED)"
        (tmp_path / f"{name}Config.cmake").write_text(f"set({name}_VERSION 15.0.2)\n{target}\n")
    line = complaint(tmp_path, f"-DArrow_DIR={tmp_path}", f"-DParquet_DIR={tmp_path}")
    assert line == "needs Arrow and Parquet of one version, 24 or later, not 15.0.2 and 15.0.2"


def test_run_makes_an_environment_without_a_conda_tool(tmp_path):
    if any(shutil.which(tool, path=os.defpath) for tool in ("micromamba", "mamba", "conda")):
        pytest.skip("the system has a conda tool")
    shutil.copytree(ROOT / "environment", tmp_path / "environment")
    shutil.copy(ROOT / "run", tmp_path)
    # With no sources beside it, it gets as far as CMake.
    errors = run(tmp_path / "run", "demo", env=os.environ | BARE, code=1)
    assert "Could not read presets" in errors
    run(tmp_path / ".build" / "environment-run" / "bin" / "python", "-c", "import matplotlib, pyarrow")
