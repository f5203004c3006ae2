"""The finders' options, for the commands that Python parses. The executable's --help describes them."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

Group: TypeAlias = "argparse._ArgumentGroup"


def integer_from(least: int, most: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"needs an integer from {least} to {most}, not {text}")
        return int(text)

    return integer


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"needs NAME=VALUE, not '{text}'")
    return name, value


def _number_or_file(text: str) -> float | Path:
    try:
        return float(text)
    except ValueError:
        return Path(text)


def _group(parser: argparse.ArgumentParser, twin: str) -> Group:
    group = parser.add_argument_group(f"as for {twin}")
    group.add_argument("--config", type=Path, metavar="FILE")
    group.add_argument("--set", type=_assignment, action="append", metavar="NAME=VALUE")
    group.add_argument("--threads", type=integer_from(0, 1 << 16), metavar="N")
    for name in ("--geometry", "--backend", "--instruction-set"):
        group.add_argument(name)
    return group


def add_tpc_options(parser: argparse.ArgumentParser) -> Group:
    """All but those of the networks."""
    group = _group(parser, "tpc cluster")
    for name in ("--preset", "--axes", "--channel-map", "--threshold", "--charge-scale"):
        group.add_argument(name)
    group.add_argument("--gain", type=Path, metavar="FILE")
    group.add_argument("--pedestal", type=_number_or_file, metavar="X|FILE")
    group.add_argument("--skip-bad-pages", action="store_true", default=None)
    return group


def add_lst_options(parser: argparse.ArgumentParser) -> Group:
    """All but those of the networks and the final stage."""
    group = _group(parser, "lst track")
    group.add_argument("--min-pt")
    return group


def keywords_from(parser: argparse.ArgumentParser) -> dict[str, Any]:
    """The arguments that were given or have a default, as the Python functions take them."""
    given = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    if "set" in given:
        given["set"] = dict(given["set"])
    return given
