"""Prints what `driftline tpc cluster` takes from file to file, with its start-up, as a Markdown table."""

import argparse
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SIMULATED = Path(__file__).resolve().parent.parent / ".build" / "bench"
PAGES = ["--channel-map", "stand-in"]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    seconds: float
    megabytes: float


def simulated(extension: str, occupancy: float, time_bins: int, sectors: int) -> Path:
    path = SIMULATED / f"tpc_{occupancy}_{time_bins}_bins_{sectors}_sectors{extension}"
    if not path.exists():
        SIMULATED.mkdir(parents=True, exist_ok=True)
        frame = ["--occupancy", str(occupancy), "--time-bins", str(time_bins), "--sectors", *map(str, range(sectors))]
        subprocess.run(["driftline", "tpc", "simulate", *frame, "-o", str(path), *options_for(path)], check=True)
    return path


def options_for(path: Path) -> list[str]:
    return PAGES if path.suffix == ".zs" else []


def cost_of(program: str, path: Path, threads: int) -> Cost:
    """This script imports no tables, since a child starts with its parent's peak of memory."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        options = ["-o", f"{folder}/clusters.parquet", "--threads", str(threads), "--quiet", *options_for(path)]
        start = time.perf_counter()
        process = subprocess.Popen([program, "tpc", "cluster", str(path), *options])
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{program} failed on {path}")
    return Cost(usage.ru_utime + usage.ru_stime, seconds, usage.ru_maxrss * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=Path, help="default: the toy; pages use the stand-in channel map")
    parser.add_argument("--against", metavar="PROGRAM", help="another build's command, to take turns with")
    parser.add_argument("--threads", type=int, default=2, help="to compare with one; default: 2")
    parser.add_argument("--rounds", type=int, default=5, help="each form keeps its least time")
    options = parser.parse_args()
    frames = [(0.25, 4000, 1), (0.25, 4000, 8), (0.1, 40_000, 1)]
    inputs = options.inputs or [simulated(extension, *frame) for frame in frames for extension in (".parquet", ".zs")]
    forms = [("driftline", 1), ("driftline", options.threads)] + [(options.against, 1)] * bool(options.against)

    titles = ["Input", "CPU seconds", "Peak MB", f"Speed-up on {options.threads} threads", "Peak MB"]
    titles += ["The other's CPU seconds", "Peak MB", "Factor"] * bool(options.against)
    print("|", " | ".join(titles), "|")
    print("|---|" + "--:|" * (len(titles) - 1))
    for path in inputs:
        rounds = [[cost_of(program, path, threads) for program, threads in forms] for _ in range(options.rounds)]
        one, many, *others = (
            Cost(min(c.cpu_seconds for c in runs), min(c.seconds for c in runs), max(c.megabytes for c in runs))
            for runs in zip(*rounds, strict=True)
        )
        cells = [f"{one.cpu_seconds:.2f}", f"{one.megabytes:.0f}"]
        cells += [f"{one.seconds / many.seconds:.2f}", f"{many.megabytes:.0f}"]
        for other in others:
            cells += [
                f"{other.cpu_seconds:.2f}",
                f"{other.megabytes:.0f}",
                f"{other.cpu_seconds / one.cpu_seconds:.2f}",
            ]
        print(f"| {path.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
