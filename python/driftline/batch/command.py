"""An engine's command with its options. Each file gets a process, so that a crash costs that file alone."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

from driftline import _native
from driftline._command import find_program, read_log
from driftline._native import InputError, Option, OptionKind, OptionTopic
from driftline._options import options_of
from driftline._selection import as_text

Engine: TypeAlias = Literal["tpc", "lst", "silicon"]
Value: TypeAlias = str | float | os.PathLike[str]
OptionValue: TypeAlias = Value | Sequence[str] | Sequence[int] | slice | Mapping[str, Value] | None

VERBS = {"tpc": "cluster", "lst": "track", "silicon": "track"}
_SELECTIONS = ("events", "sectors")


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return ",".join(value) if isinstance(value, list | tuple) else str(value)


def _with_raw_sets_joined(inputs: list[Path]) -> list[Path]:
    named = set(inputs)
    sets = [_native.tpc_raw_files(folder) for folder in {source.parent for source in inputs}]
    joined = {Path(file) for files in sets if len(files) > 1 and named.issuperset(files) for file in files}
    return [source.parent if source in joined else source for source in inputs]


@dataclass(frozen=True)
class Command:
    program: Path
    engine: Engine
    working_folder: Path
    options: tuple[tuple[str, ...], ...] = ()
    """A flag, and its value if it takes one."""

    @classmethod
    def of(cls, engine: Engine) -> Self:
        if engine not in VERBS:
            raise InputError(f"there is no engine '{engine}'; choose tpc, lst or silicon")
        program = find_program()
        if program is None:
            raise FileNotFoundError("a batch needs the driftline command on PATH")
        return cls(program, engine, Path.cwd())

    @property
    def declared(self) -> dict[str, Option]:
        """The options that are passed on as they are, by flag."""
        return {each.flag: each for each in options_of(self.engine, VERBS[self.engine]) if each.flag != "--threads"}

    def with_keywords(self, keywords: Mapping[str, OptionValue]) -> Self:
        """Takes options as the Python functions spell them: a name that is no option is a setting."""
        return replace(self, options=tuple(self._options_of(keywords)))

    def _options_of(self, keywords: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
        declared = self.declared
        # The last assignment counts, and a keyword wins over `set`.
        for name, value in sorted(keywords.items(), key=lambda keyword: (keyword[0] != "set", keyword[0])):
            word = "events" if name == "entries" else name.replace("_", "-")
            option = declared.get(f"--{word}")
            if value is None:
                continue
            if name == "set" and isinstance(value, Mapping):
                yield from (("--set", f"{setting}={_text(number)}") for setting, number in value.items())
            elif option and option.kind == OptionKind.toggle:
                yield from [(option.flag,)] if value else []
            elif option:
                yield option.flag, _text(as_text(value) if word in _SELECTIONS else value)
            elif f"--no-{word}" in declared:
                yield from [] if value else [(f"--no-{word}",)]
            else:
                yield "--set", f"{name}={_text(value)}"

    def option_words(self) -> list[str]:
        return [word for option in self.options for word in option]

    def paths_read(self) -> list[Path]:
        """The files and folders that the options name. Built-in ones, such as alice, are not among them."""
        declared, kinds = self.declared, (OptionKind.path, OptionKind.number_or_path)
        named: list[str | Path] = [option[1] for option in self.options if declared[option[0]].kind in kinds]
        if self.engine == "tpc":
            given = {option[0]: option[-1] for option in self.options}
            config = self.working_folder / given["--config"] if "--config" in given else None
            named += _native.tpc_files_named_by_o2(config, given.get("--configKeyValues", "")).values()
        return [path for name in named if (path := self.working_folder / name).exists()]

    def files_among(self, inputs: list[Path]) -> list[Path]:
        """Stems and folders of events in TrackML's layout stand for their files of hits.

        All the .raw files of a folder are one stream, for which the folder stands.
        """
        if self.engine == "tpc":
            return _with_raw_sets_joined(inputs)
        if self.engine != "silicon":
            return inputs
        return [hits for source in inputs for hits, _ in _native.silicon_files(source)]

    def read_with(self, source: Path) -> list[Path]:
        """The input, and what is read from beside it."""
        if self.engine == "tpc":
            return _native.tpc_raw_files(source) or [source]
        if self.engine != "silicon":
            return [source]
        return [file for event in _native.silicon_files(source) for file in event if file is not None]

    def version(self) -> str:
        return subprocess.check_output([self.program, "--version"], text=True).strip()

    def call(self, source: Path, output: Path, *words: str) -> subprocess.CompletedProcess[str]:
        own: list[str | Path] = [source, "--log-json", "--output", output, *words]
        return subprocess.run(
            [self.program, self.engine, VERBS[self.engine], *own, *self.option_words()],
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
        declared = self.declared
        anywhere = tuple(each for each in self.options if declared[each[0]].topic != OptionTopic.machine)
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "input.parquet"), Path(folder, f"output.{extension}")
            done = replace(self, options=anywhere).call(*files, "--dry-run", "--threads", "1")
        if done.returncode != 0:
            raise InputError(read_log(done.stderr)[0].removeprefix(folder + os.sep))
