"""Says what differs between two results, where, and by how much.

The exit code is 0 if they agree, 1 if they differ, and 2 for bad usage or input.
"""

import argparse
import json
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet

from driftline import compare
from driftline._command import exit_with
from driftline._files import require_usable_place, whole_file
from driftline._native import InputError, inert_path


def _write_csv(table: pyarrow.Table, path: Path) -> None:
    if "file" in table.column_names:
        names = pyarrow.array(map(inert_path, table["file"].to_pylist()), pyarrow.string())
        table = table.set_column(table.column_names.index("file"), "file", names)
    pyarrow.csv.write_csv(table, path)


_WRITERS = {".parquet": pyarrow.parquet.write_table, ".csv": _write_csv}


def _tolerance(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs COLUMN=NUMBER, not '{text}'") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="driftline")
    engines = parser.add_subparsers(required=True)
    for engine, function in (("tpc", compare.clusters), ("lst", compare.candidates), ("silicon", compare.tracks)):
        command = engines.add_parser(engine, prog=f"driftline {engine} compare", description=__doc__)
        command.set_defaults(compare=function)
        add = command.add_argument
        add("a", type=Path, metavar="A", help=f"a table of {function.__name__}")
        add("b", type=Path, metavar="B", help="another, in any format")
        for flag, meaning in (("--tolerance", "this much"), ("--relative", "this share of A's value")):
            add(flag, type=_tolerance, action="append", default=[], metavar="COLUMN=X", help=f"allow {meaning}")
        add("--ignore", action="append", default=[], metavar="COLUMN", help="do not compare this column")
        add("--allow", type=float, default=0, metavar="SHARE", help="agree if at most this share differs; default: 0")
        add("-o", "--output", type=Path, help="write every difference, as .parquet or .csv")
        add("--plots", type=Path, metavar="FILE", help="draw the differences, as .png, .pdf or .svg")
        add("--json", action="store_true", help="print the counts and sizes as JSON")
        add("-q", "--quiet", action="store_true", help="print no report")
        add("--threads", type=int, metavar="N", help=argparse.SUPPRESS)
    return parser


def main() -> int:
    given = _parser().parse_args()
    if not 0 <= given.allow <= 1:
        raise InputError(f"--allow needs a share from 0 to 1, not {given.allow}")
    if given.output:
        require_usable_place(given.output, (given.a, given.b))
        if given.output.suffix.lower() not in _WRITERS:
            raise InputError(f"{given.output}: the differences need the extension .parquet or .csv")
    if given.plots:
        require_usable_place(given.plots, (given.a, given.b, given.output))
    found = given.compare(
        given.a, given.b, tolerance=dict(given.tolerance), relative=dict(given.relative), ignore=given.ignore
    )
    if given.plots:
        from driftline import plots  # Matplotlib is slow to import.

        plots.differences(found, labels=(str(given.a), str(given.b))).save(given.plots)
    if given.output:
        with whole_file(given.output) as pending:
            _WRITERS[given.output.suffix.lower()](found.differences, pending)
    if given.json:
        print(json.dumps(found.as_dict() | {"agrees": found.agrees(given.allow)}))
    elif not given.quiet:
        print(found)
    return 0 if found.agrees(given.allow) else 1


if __name__ == "__main__":
    exit_with(main)
