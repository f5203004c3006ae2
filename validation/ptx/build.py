"""Links a build's unchanged libraries with the interpreter, and takes the PTX out of them."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
SYSTEM_LIBRARIES = ["-lhwy", "-lhwy_contrib", "-ltbb", "-lpthread", "-ldl"]


def say(message: str) -> None:
    print(f"check_ptx: {message}", file=sys.stderr)


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        if calls := sorted(set(re.findall(r"undefined (?:reference to|symbol:) \W?(_*cu[dA-Z]\w+)", done.stderr))):
            raise ValueError(f"unsupported: {', '.join(calls)}; add to {HERE / 'interpreter'}")
        raise ValueError(f"{shlex.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Build:
    """A finished CMake build of Driftline with CUDA. Only its folder check-ptx is written to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        if not (self.folder / "CMakeCache.txt").is_file():
            raise ValueError(f"{folder} is not a build folder: it has no CMakeCache.txt")
        self.settings = dict(re.findall(r"^(\w+):\w+=(.*)$", (self.folder / "CMakeCache.txt").read_text(), re.M))
        self.libraries = self.products("*.a")
        self.cuda_objects = self.products("*.cu.o")
        if not self.libraries or not self.cuda_objects:
            raise ValueError(f"{folder} has no static libraries or no CUDA objects: build it with CUDA first")
        self.compiler = self.settings["CMAKE_CXX_COMPILER"]
        self.source = Path(self.settings["CMAKE_HOME_DIRECTORY"])
        self.nvcc = Path(self.settings["CMAKE_CUDA_COMPILER"])

    def products(self, pattern: str) -> list[Path]:
        """Leaves out what renamed or removed targets have left behind, if Ninja's file can tell."""
        found = sorted(self.folder.rglob(pattern))
        if not (ninja := self.folder / "build.ninja").is_file():
            return found
        targets = set(re.findall(r"^build ([^\s:]+)", ninja.read_text(), re.M))
        return [path for path in found if str(path.relative_to(self.folder)) in targets]

    def flags(self, name: str) -> list[str]:
        return shlex.split(self.settings.get(name, ""))

    def cuda_headers(self) -> Path:
        for root in (self.nvcc.parents[1], self.nvcc.resolve().parents[1]):
            for folder in (root / "include", *root.glob("targets/*/include")):
                if (folder / "cuda_runtime_api.h").is_file():
                    return folder
        raise ValueError(f"found no cuda_runtime_api.h near {self.nvcc}")


def digest(words: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, words)).encode()).hexdigest()[:16]


def versions(files: Iterable[Path]) -> list[object]:
    return [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files]


def find_cuobjdump(build: Build, cache: Path) -> str:
    beside = os.pathsep.join([str(build.nvcc.parent), str(build.nvcc.resolve().parent)])
    if found := shutil.which("cuobjdump") or shutil.which("cuobjdump", path=beside):
        return found
    release = re.findall(r"release (\d+\.\d+)", output_of(build.nvcc, "--version"))[0]
    prefix = cache / f"cuobjdump-{release}"
    if not (prefix / "bin/cuobjdump").is_file():
        manager = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if not manager:
            raise ValueError("needs cuobjdump, or micromamba to install it")
        say(f"installing cuobjdump from conda-forge into {prefix}")
        channel = ["--override-channels", "--channel", "conda-forge"]
        output_of(manager, "create", "--yes", "--quiet", "--prefix", prefix, *channel, f"cuda-cuobjdump={release}")
    return str(prefix / "bin/cuobjdump")


def extract_ptx(build: Build, cache: Path, folder: Path) -> int:
    """Keeps the PTX of the oldest architecture, and returns its number."""
    stamp, key = folder / "stamp", digest(versions(build.cuda_objects))
    if not stamp.is_file() or stamp.read_text().split()[0] != key:
        cuobjdump = find_cuobjdump(build, cache)
        modules = []
        for path in build.cuda_objects:
            parts = output_of(cuobjdump, "-ptx", path).split("Fatbin ptx code:")[1:]
            modules += [(int(re.findall(r"\.target sm_(\d+)", part)[0]), part) for part in parts]
        if not modules:
            raise ValueError("the build holds no PTX: CMAKE_CUDA_ARCHITECTURES needs an entry without -real")
        oldest = min(architecture for architecture, _ in modules)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for number, (architecture, text) in enumerate(modules):
            if architecture == oldest:
                (folder / f"{number}.ptx").write_text(text)
        stamp.write_text(f"{key} {oldest}")
    return int(stamp.read_text().split()[1])


def compile_source(build: Build, cache: Path, source: Path) -> Path:
    """Objects are named after what they were made from."""
    command = [build.compiler, *build.flags("CMAKE_CXX_FLAGS"), "-std=c++20", "-ffp-contract=off"]
    command += ["-isystem", str(build.cuda_headers())]
    headers, options = sorted(source.parent.glob("*.hpp")), ["-O2"]
    if source.parent.name == "drive":
        headers += [*sorted(build.source.glob("include/**/*.hpp")), build.source / "tests/tpc/device_digits.hpp"]
        options = ["-O0", f"-I{build.source}/include", f"-I{build.source}/tests"]
    key = digest([*command, *options, *(path.read_text() for path in [source, *headers])])
    target = cache / f"{source.stem}-{key}.o"
    if not target.is_file():
        say(f"compiling {source.name}")
        output_of(*command, *options, "-c", source, "-o", cache / "unfinished")
        (cache / "unfinished").replace(target)
    return target


def link(build: Build, cache: Path, program: Path) -> None:
    objects = [compile_source(build, cache, source) for source in sorted(HERE.glob("*/*.cpp"))]
    prefixes = filter(None, build.settings.get("CMAKE_PREFIX_PATH", "").split(";"))
    command = [build.compiler, *build.flags("CMAKE_CXX_FLAGS"), *build.flags("CMAKE_EXE_LINKER_FLAGS")]
    command += [flag for prefix in prefixes for flag in (f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib")]
    command += [*map(str, objects), "-Wl,--start-group", *map(str, build.libraries), "-Wl,--end-group"]
    stamp, key = program.with_suffix(".stamp"), digest([*command, *versions(build.libraries)])
    if not program.is_file() or not stamp.is_file() or stamp.read_text() != key:
        output_of(*command, *SYSTEM_LIBRARIES, "-o", cache / "unfinished")
        (cache / "unfinished").replace(program)
        stamp.write_text(key)


def prepare(build: Build) -> tuple[Path, dict[str, str]]:
    """The driver, linked with the interpreter in place of CUDA's runtime, and the environment that it needs."""
    cache = build.folder / "check-ptx"
    cache.mkdir(exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        architecture = extract_ptx(build, cache, cache / "ptx")
        link(build, cache, cache / "drive")
    return cache / "drive", {"PTXSIM_PTX": str(cache / "ptx"), "PTXSIM_SM": str(architecture)}
