"""What the two speed tables share."""

import argparse
import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import driftline

SIMULATED = Path(__file__).resolve().parent.parent / ".build" / "bench"


def simulated(engine: str, name: str, options: list[str]) -> Path:
    path = SIMULATED / f"{name}.parquet"
    if not path.exists():
        SIMULATED.mkdir(parents=True, exist_ok=True)
        subprocess.run(["driftline", engine, "simulate", *options, "-o", str(path)], check=True)
    return path


def print_table(engine: str, unit: str, default_inputs: Callable[[], list[Path]]) -> None:
    """Times each input on every instruction set, and on every core."""
    parser = argparse.ArgumentParser(prog=f"./run bench {engine}", epilog=f"Other options go to `{engine} bench`.")
    parser.add_argument("inputs", nargs="*", type=Path, help="default: the toy simulation")
    parser.add_argument("--rounds", type=int, default=3, help="the forms take turns, and each keeps its best round")
    arguments, options = parser.parse_known_args()
    sets = driftline.instruction_sets()
    forms = [(name, 1) for name in sets] + [(sets[0], len(os.sched_getaffinity(0)))]

    def time(path: Path, instruction_set: str, threads: int) -> float:
        form = ["--instruction-set", instruction_set, "--threads", str(threads), "--json"]
        output = subprocess.check_output(["driftline", engine, "bench", str(path), *form, *options])
        return float(json.loads(output)[unit])

    inputs = arguments.inputs or default_inputs()
    print(f"\n| {unit.replace('_', ' ')} |", " | ".join(f"{name} x {threads}" for name, threads in forms), "|")
    print("|---|" + "--:|" * len(forms))
    for path in inputs:
        rounds = [[time(path, *form) for form in forms] for _ in range(arguments.rounds)]
        print(f"| {path.name} |", " | ".join(f"{min(times):.2f}" for times in zip(*rounds, strict=True)), "|")
