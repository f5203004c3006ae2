"""The library for AMD's cards, built with conda-forge's clang and Debian's HIP. Nothing here needs such a card."""

import os
import platform
import re
import shutil
import subprocess

import pytest

from support import ROOT

TOOLCHAIN = ROOT / ".build" / "environment-hip"
BUILD = ROOT / ".build" / "hip"
DEBIAN = TOOLCHAIN / "debian" / "usr"
LIBRARIES = DEBIAN / "lib" / "x86_64-linux-gnu"
PACKAGES = ["libamdhip64-dev", "libamd-comgr-dev", "libhsa-runtime-dev", "librocprim-dev", "rocm-device-libs"]
RUNTIME = ["libamdhip64-5", "libamd-comgr2", "libhsa-runtime64-1", "libhsakmt1"]
ARCHITECTURES = ["gfx906", "gfx908"]

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_toolchain():
    """It is only unpacked, under .build."""
    wanted, stamp = (ROOT / "environment" / "hip.yml").read_text(), TOOLCHAIN / ".requested"
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    system = platform.freedesktop_os_release().get("VERSION_CODENAME"), platform.machine()
    if system != ("bookworm", "x86_64") or not shutil.which("micromamba"):
        pytest.skip("the HIP toolchain is installed with micromamba on Debian 12 for x86-64")
    for folder in (TOOLCHAIN, BUILD):
        shutil.rmtree(folder, ignore_errors=True)
    packages = re.findall(r"(?m)^  - (.*)", wanted)
    run("micromamba", "create", "--yes", "--prefix", TOOLCHAIN, "--override-channels", "-c", "conda-forge", *packages)
    (lists := TOOLCHAIN / "debian" / "lists" / "partial").mkdir(parents=True)
    apt = ["apt-get", "-o", f"Dir::State::Lists={lists.parent}", "-o", f"Dir::Cache={lists.parent}"]
    run(*apt, "update")
    absent = re.findall(r"(?m)^Inst (\S+)", run(*apt, "install", "--simulate", "--no-install-recommends", *RUNTIME))
    run(*apt, "download", *{*PACKAGES, *RUNTIME, *absent}, cwd=DEBIAN.parent)
    for package in DEBIAN.parent.glob("*.deb"):
        run("dpkg", "--extract", package, DEBIAN.parent)
    stamp.write_text(wanted)


@pytest.fixture(scope="module")
def bench():
    install_toolchain()
    # HIP 5.2 loads code objects of version 4.
    flags = f"--rocm-path={DEBIAN} --rocm-device-lib-path={LIBRARIES}/amdgcn/bitcode -mcode-object-version=4"
    # CMake's trials link, and Debian's runtime asks for a later C library than conda's compilers bring.
    flags += f" -L{LIBRARIES} -Wl,--allow-shlib-undefined -Qunused-arguments"
    settings = {
        "DRIFTLINE_HIP": "ON",
        "DRIFTLINE_ARROW": "ON",
        "DRIFTLINE_TESTS": "ON",
        "CMAKE_HIP_COMPILER": TOOLCHAIN / "bin" / "clang++",
        "CMAKE_HIP_COMPILER_ROCM_ROOT": DEBIAN,
        "CMAKE_HIP_FLAGS": flags,
        "CMAKE_LIBRARY_PATH": LIBRARIES,
        # Only the kernels matter here, and this type of build has the fewest instruction sets.
        "CMAKE_BUILD_TYPE": "Sanitize",
        "CMAKE_CXX_FLAGS_SANITIZE": "-O0",
        "CMAKE_HIP_FLAGS_SANITIZE": "-O3",
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    environment = os.environ | {"CMAKE_PREFIX_PATH": f"{DEBIAN}:{LIBRARIES}/cmake"}
    run("cmake", "--preset", "demo", "-B", BUILD, *options, cwd=ROOT, env=environment)
    run("cmake", "--build", BUILD, "--target", "driftline_gpu_bench", "driftline_cli")
    return BUILD / "bin" / "driftline_gpu_bench"


def run_bench(bench, *arguments):
    return subprocess.run([bench, *arguments], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_kernel_that_the_host_launches_is_compiled(bench, architecture, tmp_path):
    bundle, code = tmp_path / "bundle", tmp_path / "code"
    compiled = set()
    objects = [file for file in BUILD.glob("src/**/*.cu.o") if file.name != "runtime_driver.cu.o"]
    for file in objects:
        run("objcopy", "--dump-section", f".hip_fatbin={bundle}", file, tmp_path / "rest")
        target = f"--targets=hipv4-amdgcn-amd-amdhsa--{architecture}"
        bundler = TOOLCHAIN / "bin" / "clang-offload-bundler"
        run(bundler, "--unbundle", "--type=o", target, f"--input={bundle}", f"--output={code}")
        kernels = set(re.findall(r"(?m) (\S+)\.kd$", run("readelf", "--wide", "--dyn-syms", code)))
        stubs = set(re.findall(r"(?m)\S*__device_stub__\S*$", run("nm", file)))
        assert len(kernels) >= len(stubs) > 0, file
        compiled |= kernels
    for part in ("3lst", "3tpc", "2nn", "rocprim"):
        assert any(part in kernel for kernel in compiled), part


def test_clangs_twins_of_the_kernels_give_the_results_of_a_cpu_build_without_optimisation(bench):
    done = run_bench(bench, "cuda-on-host", "--quick")
    assert done.returncode == 0, done.stderr


def test_the_back_end_runs_or_names_what_it_lacks(bench):
    done = run_bench(bench, "hip", "--quick")
    assert done.returncode == 0 or "the back end hip needs an AMD GPU" in done.stderr, done.stderr
    assert "the back end cuda is not in this build" in run_bench(bench, "cuda").stderr


def test_the_command_line_offers_it(bench, tmp_path):
    program = bench.with_name("driftline")
    assert re.search(r"(?m)^back ends: .*\bhip\b", run(program, "info"))
    digits = ROOT / "tests" / "data" / "released" / "tpc" / "digits.parquet"
    done = run_bench(program, "tpc", "cluster", digits, "--backend", "hip", "-o", tmp_path / "clusters.csv")
    assert done.returncode == 0 or "the back end hip needs an AMD GPU" in done.stderr, done.stderr
