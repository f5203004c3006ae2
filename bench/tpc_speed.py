"""Prints the TPC cluster finder's time per digit, from memory to memory, as a Markdown table."""

import argparse
import json
import os
import subprocess
from pathlib import Path

import driftline

OCCUPANCIES = (0.02, 0.10, 0.25)
SIMULATED = Path(__file__).resolve().parent.parent / ".build" / "bench"


def simulated_input(occupancy: float) -> Path:
    path = SIMULATED / f"tpc_{occupancy}.parquet"
    if not path.exists():
        SIMULATED.mkdir(parents=True, exist_ok=True)
        options = ["--time-bins", "4000", "--occupancy", str(occupancy), "-o", str(path)]
        subprocess.run(["driftline", "tpc", "simulate", *options], check=True)
    return path


def nanoseconds_per_digit(path: Path, instruction_set: str, threads: int) -> float:
    options = ["--instruction-set", instruction_set, "--threads", str(threads), "--json"]
    output = subprocess.check_output(["driftline", "tpc", "bench", str(path), *options])
    return float(json.loads(output)["ns_per_digit"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=Path, help="digits; default: the toy at 2, 10 and 25%% occupancy")
    parser.add_argument("--rounds", type=int, default=3, help="the forms take turns, and each keeps its best round")
    arguments = parser.parse_args()
    sets = driftline.instruction_sets()
    forms = [(name, 1) for name in sets] + [(sets[0], len(os.sched_getaffinity(0)))]
    inputs = arguments.inputs or [simulated_input(occupancy) for occupancy in OCCUPANCIES]

    print("| ns per digit |", " | ".join(f"{name} x {threads}" for name, threads in forms), "|")
    print("|---|" + "--:|" * len(forms))
    for path in inputs:
        rounds = [[nanoseconds_per_digit(path, *form) for form in forms] for _ in range(arguments.rounds)]
        print(f"| {path.name} |", " | ".join(f"{min(times):.2f}" for times in zip(*rounds, strict=True)), "|")


if __name__ == "__main__":
    main()
