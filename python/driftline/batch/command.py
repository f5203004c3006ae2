"""An engine's command with its options. Each file gets a process, so that a crash costs that file alone."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, TypeAlias

import driftline
from driftline._native import InputError

Engine: TypeAlias = Literal["tpc", "lst"]
Value: TypeAlias = str | float | os.PathLike[str]
OptionValue: TypeAlias = Value | Sequence[str] | Mapping[str, Value] | None

VERBS = {"tpc": "cluster", "lst": "track"}
ERROR_PREFIX = "driftline: error: "

# A line of --help, such as "  -o,     --output TEXT REQUIRED". Two spaces come before the description.
_DECLARATION = re.compile(r"^ {2,10}(?:-\w, +)?(--[\w-]+)(?: ([A-Z][A-Z|=]*)(?![a-z0-9]))?", re.MULTILINE)
_SET_PER_FILE = {"--help", "--output", "--dump", "--threads", "--quiet"}
_ABOUT_THE_MACHINE = {"--backend", "--device", "--device-memory", "--instruction-set"}


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return ",".join(value) if isinstance(value, list | tuple) else str(value)


@dataclass(frozen=True)
class Command:
    program: Path
    engine: Engine
    working_folder: Path
    declared: Mapping[str, str]
    """Each option's kind of value, such as FILE. A switch has none."""
    options: tuple[tuple[str, ...], ...] = ()
    """A flag, and its value if it takes one."""

    @classmethod
    def of(cls, engine: Engine) -> Self:
        """Asks the program for its options, so that they are declared in one place."""
        if engine not in VERBS:
            raise InputError(f"there is no engine '{engine}'; choose tpc or lst")
        # A wheel carries the program in the package, and has only a launcher on PATH.
        package = Path(driftline.__file__).parent
        program = shutil.which("driftline", path=os.pathsep.join([str(package), *os.get_exec_path()]))
        if program is None:
            raise FileNotFoundError("a batch needs the driftline command on PATH")
        usage = subprocess.check_output([program, engine, VERBS[engine], "--help"], text=True)
        declared = {flag: kind for flag, kind in _DECLARATION.findall(usage) if flag not in _SET_PER_FILE}
        return cls(Path(program).absolute(), engine, Path.cwd(), declared)

    def with_keywords(self, keywords: Mapping[str, OptionValue]) -> Self:
        """Takes options as the Python functions spell them: a name that is no option is a setting."""
        return replace(self, options=tuple(self._options_of(keywords)))

    def _options_of(self, keywords: Mapping[str, OptionValue]) -> Iterator[tuple[str, ...]]:
        # The last assignment counts, and a keyword wins over `set`.
        for name, value in sorted(keywords.items(), key=lambda keyword: (keyword[0] != "set", keyword[0])):
            word = name.replace("_", "-")
            if value is None:
                continue
            if name == "set" and isinstance(value, Mapping):
                yield from (("--set", f"{setting}={_text(number)}") for setting, number in value.items())
            elif self.declared.get(f"--{word}"):
                yield f"--{word}", _text(value)
            elif f"--{word}" in self.declared:
                yield from [(f"--{word}",)] if value else []
            elif f"--no-{word}" in self.declared:
                yield from [] if value else [(f"--no-{word}",)]
            else:
                yield "--set", f"{name}={_text(value)}"

    def option_words(self) -> list[str]:
        return [word for option in self.options for word in option]

    def paths_read(self) -> list[Path]:
        """The files and folders that the options name. Built-in ones, such as alice, are not among them."""
        named = (option[1] for option in self.options if re.search("FILE|PATH|FOLDER", self.declared[option[0]]))
        return [path for name in named if (path := self.working_folder / name).exists()]

    def version(self) -> str:
        return subprocess.check_output([self.program, "--version"], text=True).strip()

    def call(self, source: Path, output: Path, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.program, self.engine, VERBS[self.engine], source, "--output", output, *words, *self.option_words()],
            cwd=self.working_folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )

    def check(self, extension: str) -> None:
        """Raises InputError for options with which every file would fail, before any worker is started."""
        # The workers may have a GPU or an instruction set that this machine lacks.
        anywhere = replace(self, options=tuple(each for each in self.options if each[0] not in _ABOUT_THE_MACHINE))
        with tempfile.TemporaryDirectory() as folder:
            # The program takes in its options before it opens an input.
            absent = Path(folder, "absent.parquet")
            complaint = anywhere.call(absent, Path(folder, f"output.{extension}"), "--threads", "1").stderr
        if str(absent) not in complaint:
            raise InputError(complaint.strip().removeprefix(ERROR_PREFIX).removeprefix(folder + os.sep))
