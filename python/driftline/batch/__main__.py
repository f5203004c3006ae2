"""`driftline ENGINE batch`."""

import argparse
import itertools
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import cast

from driftline._native import InputError, OptionKind
from driftline.batch.clusters import Cluster, Farm, Local
from driftline.batch.command import VERBS, Command, Engine
from driftline.batch.layout import SUMMARY
from driftline.batch.report import Outcome
from driftline.batch.runner import FORMATS, run_command

FARMS = ("htcondor", "slurm")
ERROR_PREFIX = "driftline: error: "


class _Parser(argparse.ArgumentParser):
    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        name = arg_line.removeprefix("\N{BYTE ORDER MARK}")
        return [name] if name.strip() else []


def _parser(command: Command) -> argparse.ArgumentParser:
    single = f"driftline {command.engine} {VERBS[command.engine]}"
    parser = _Parser(
        prog=f"driftline {command.engine} batch",
        description=f"Runs `{single}` on each of many files, and skips those that an earlier run finished.",
        epilog=f"Every other option of `{single}` is taken too: {', '.join(command.declared)}.",
        fromfile_prefix_chars="@",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+", type=Path, help="files, or @LIST for a file with a name on each line")
    add("-o", "--output", metavar="FOLDER", required=True, type=Path, help=f"gets an output per input, and {SUMMARY}")
    add("--format", default="parquet", choices=FORMATS[command.engine], help="of the outputs; default: parquet")
    if command.engine != "silicon":
        add("--dump", metavar="FOLDER", type=Path, help="gets a folder of stages per input")
    add("--cluster", default="local", metavar="WHERE", help="local (default), htcondor, slurm or a scheduler's address")
    add("--workers", type=int, metavar="N", help=f"files at once; default: every core, or {Farm.workers} on a farm")
    add("--threads", type=int, default=1, metavar="N", help="for each file; default: 1")
    add("--memory", metavar="SIZE", help="for each job on a farm, such as 8GB")
    add("-q", "--quiet", action="store_true", help="only warnings and errors")
    parser.set_defaults(options=[], dump=None)
    for flag, option in command.declared.items():
        if option.kind != OptionKind.toggle:
            add(flag, dest="options", action="append", type=_paired_with(flag), help=argparse.SUPPRESS)
        else:
            add(flag, dest="options", action="append_const", const=(flag,), help=argparse.SUPPRESS)
    return parser


def _paired_with(flag: str) -> Callable[[str], tuple[str, str]]:
    return lambda value: (flag, value)


def _cluster(given: argparse.Namespace) -> Cluster:
    if given.cluster in FARMS:
        return Farm(given.cluster, Farm.workers if given.workers is None else given.workers, given.memory)
    if given.memory is not None:
        raise InputError("--memory is for --cluster htcondor or slurm")
    if given.cluster == "local":
        return Local(given.workers)
    if ":" not in given.cluster:
        raise InputError(f"--cluster is local, htcondor, slurm or an address like tcp://host:8786, not {given.cluster}")
    if given.workers is not None:
        raise InputError("--workers has no say over a scheduler that is already running")
    return str(given.cluster)


def _printer(total: int, quiet: bool) -> Callable[[Outcome], None]:
    counter = itertools.count(1)

    def show(outcome: Outcome) -> None:
        def about(text: str) -> str:
            return f"{outcome.input}: {text.removeprefix(f'{outcome.input}: ')}"

        count = next(counter)
        if not outcome.ok:
            print(ERROR_PREFIX + about(outcome.message), file=sys.stderr)
        elif outcome.status == "done" and not quiet:
            print(f"[{count}/{total}] {about(outcome.message)}", file=sys.stderr)
        for warning in outcome.warnings if outcome.status != "skipped" else ():
            print(f"driftline: warning: {about(warning)}", file=sys.stderr)

    return show


def _run(words: list[str]) -> int:
    if not words:
        raise InputError("name an engine first: tpc, lst or silicon")
    command = Command.of(cast(Engine, words[0]))
    given = _parser(command).parse_intermixed_args(words[1:])
    report = run_command(
        replace(command, options=tuple(given.options)),
        given.inputs,
        given.output,
        extension=given.format,
        dump=given.dump,
        threads=given.threads,
        cluster=_cluster(given),
        progress=_printer(len(set(command.files_among(given.inputs))), given.quiet),
    )
    if report.failures or not given.quiet:
        print(f"{report}; see {given.output / SUMMARY}", file=sys.stderr)
    statuses = {outcome.status for outcome in report.failures}
    return 1 if "failed" in statuses else 2 if statuses else 0


def main() -> int:
    # Unwinding is what takes a farm's jobs off the queue.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(sys.argv[1:])
    except (InputError, OSError, ImportError) as error:
        print(f"{ERROR_PREFIX}{error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("driftline: interrupted; the same command will go on from here", file=sys.stderr)
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
