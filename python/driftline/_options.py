"""The extension's table of options, for the commands that Python parses."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from driftline import _native
from driftline._native import Option, OptionKind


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


_PARSING: dict[OptionKind, dict[str, Any]] = {
    OptionKind.texts: {"action": "append"},
    OptionKind.assignment: {"action": "append", "type": _assignment},
    OptionKind.integer: {"type": integer_from(0, 1 << 16)},
    OptionKind.number_or_path: {"type": _number_or_file},
}


def options_of(engine: str, command: str) -> list[Option]:
    tables = {"tpc": _native.tpc_options, "lst": _native.lst_options, "silicon": _native.silicon_options}
    return tables[engine](command)


def keyword_of(option: Option) -> str:
    return option.flag.removeprefix("--").replace("-", "_")


def add_options(parser: argparse.ArgumentParser, options: list[Option]) -> None:
    group = parser.add_argument_group("as in the other commands")
    for option in options:
        if option.kind == OptionKind.toggle:
            group.add_argument(option.flag, action="store_true", default=None, help=option.help)
        else:
            group.add_argument(
                option.flag, metavar=option.value_name, help=option.help, **_PARSING.get(option.kind, {})
            )


def files_named(given: dict[str, Any], options: list[Option]) -> list[Path]:
    """Those that the given options may read."""
    return [
        Path(given[name])
        for option in options
        if option.kind in (OptionKind.path, OptionKind.number_or_path)
        and isinstance(given.get(name := keyword_of(option)), str | Path)
    ]


def keywords_from(parser: argparse.ArgumentParser) -> dict[str, Any]:
    """The arguments that were given or have a default, as the Python functions take them."""
    given = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    if "set" in given:
        given["set"] = dict(given["set"])
    return given
