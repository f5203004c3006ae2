"""Runs a build's CUDA kernels without a GPU, compares their results with the CPU's, and counts their instructions.

workloads, any number of them (by default: lst 10 tpc 100 classical neural pages interface):
  lst PILEUP|jets [standard] [cms-2025]       one simulated event, twice; by default with the standard cleaning
  tpc TIME_BINS [classical] [neural] [pages]  one simulated sector at 10% occupancy; by default classical
  lst PILEUP|tpc TIME_BINS interface          a caller's streams, events, pointers and current GPU, with two GPUs

exit status: 0 if all is well, 1 for a difference, fault, race or error in a run, 2 if no run could be started.
The counts are not times: see ptx/README.md.
"""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from validation.command import new_parser, run
from validation.ptx.build import Build, prepare, say
from validation.ptx.counts import print_kernels, print_totals, read_log, totals_of

VARIANTS = {"lst": ["standard", "cms-2025", "interface"], "tpc": ["classical", "neural", "pages", "interface"]}
DEFAULT_WORKLOADS = "lst 10 tpc 100 classical neural pages interface"

Workload = tuple[str, str, str]


def check(program: Path, environment: dict[str, str], workload: Workload, runs: dict[str, Any]) -> list[str]:
    """Runs one workload, prints its counts and adds its totals to `runs`. Returns what went wrong."""
    title = " ".join(workload)
    say(f"running {title}")
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        environment = environment | {"PTXSIM_LOG": log.name}
        done = subprocess.run([program, *workload], env=environment, stdout=subprocess.PIPE, text=True)
        if done.returncode == -signal.SIGABRT:
            return [f"{title}: a fault, described above"]
        if done.returncode == -signal.SIGSEGV:
            return [f"{title}: a segmentation fault, as when the host follows a device pointer"]
        if done.returncode not in (0, 1, 2):
            return [f"{title}: the driver ended with status {done.returncode}"]
        sections, findings = read_log(Path(log.name))

    failures = [f"{title}: {finding}" for finding in findings if finding.startswith("RACE")]
    if done.returncode == 2 or not done.stdout:
        failures.append(f"{title}: an error, described above")
    for result in map(json.loads, done.stdout.splitlines()):
        part = result.pop("pass")
        name = title if part in workload else f"{title} {part}"
        runs[name] = totals_of(result, sections[part])
        if part != "first":
            print_kernels(sections[part], "longest" if workload[0] == "lst" else "warp")
        print_totals(name, runs[name])
        if not result["equal"]:
            failures.append(f"{name}: the results differ from the CPU's")
        if not runs[name]["launches"]:
            failures.append(f"{name}: no kernel ran")
    return failures


def read_workloads(words: list[str]) -> list[Workload]:
    workloads: list[Workload] = []
    while words:
        kind, size, words = words[0], "".join(words[1:2]), words[2:]
        if kind not in VARIANTS:
            raise ValueError(f"expected lst, tpc or one of their variants, not {kind!r}")
        if not re.fullmatch(r"\d{1,9}(\.\d+)?|jets" if kind == "lst" else r"[1-9]\d{0,8}", size):
            raise ValueError(f"{kind} needs {'a pile-up or jets' if kind == 'lst' else 'a number of time bins'}")
        variants = []
        while words and words[0] in VARIANTS[kind]:
            variants.append(words.pop(0))
        workloads += [(kind, size, variant) for variant in variants or VARIANTS[kind][:1]]
    return workloads


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("build", type=Path, metavar="BUILD_FOLDER", help="a finished build with CUDA")
    parser.add_argument("words", nargs="*", default=[], metavar="WORKLOAD", help="as above")
    parser.add_argument("--race", action="store_true", help="check shared and global memory for races")
    parser.add_argument("--chaos", type=int, metavar="SEED", help="shuffle blocks and split warps; changes the counts")
    parser.add_argument("--separate", action="store_true", help="give each array an allocation, to check its bounds")
    parser.add_argument("--json", action="store_true", help="print the totals as JSON on the last line")
    options = parser.parse_intermixed_args()
    workloads = read_workloads(options.words or DEFAULT_WORKLOADS.split())

    program, settings = prepare(Build(options.build))
    if options.race:
        settings["PTXSIM_RACE"] = "1"
    if options.separate:
        settings["DRIFTLINE_SEPARATE_ARRAYS"] = "1"
    if options.chaos is not None:
        settings["PTXSIM_CHAOS"] = str(options.chaos)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PTXSIM_")} | settings
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A fault aborts, with terabytes of addresses reserved.

    runs: dict[str, Any] = {}
    failures = [failure for workload in workloads for failure in check(program, environment, workload, runs)]
    print("\n".join(f"FAILED: {failure}" for failure in failures) or "passed")
    if options.json:
        print(json.dumps({"passed": not failures, "failures": failures, "runs": runs}))
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    run(main)
