"""A finder is pickled as the arguments that make it, with the contents of their files instead of the names."""

import os
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from driftline import _native
from driftline._tables import warn

Finder = TypeVar("Finder")

_BUILT_IN = ("alice", "builtin", "none", "shipped", "stand-in")


class Execution(NamedTuple):
    """The arguments that all finders have, in the extension's order."""

    backend: str
    threads: int
    instruction_set: str
    device: int
    device_memory: float

    def checked(self) -> _native.Execution:
        execution = _native.Execution(*self)
        warn(execution.idle_options(), stacklevel=3)
        return execution


@dataclass(frozen=True)
class _Files:
    name: str
    """Of the file or folder that the argument named."""
    contents: dict[Path, bytes]
    """By path from the folder that holds it."""

    def write_into(self, folder: Path) -> Path:
        for name, content in self.contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / self.name


def carried(source: object, in_folder: str = "*") -> object:
    """A file, or those of a folder that match a pattern, read into memory. Anything else stays as it is."""
    if not isinstance(source, str | os.PathLike) or os.fspath(source) in _BUILT_IN:
        return source
    path = Path(os.path.normpath(Path(source).absolute()))
    # PyTorch may put a network's weights into a second file.
    files = path.glob(in_folder) if path.is_dir() else [path, path.with_name(f"{path.name}.data")]
    contents = {file.relative_to(path.parent): file.read_bytes() for file in files if file.is_file()}
    return _Files(path.name, contents) if contents else source


def rebuild(make: Callable[..., Finder], arguments: Mapping[str, object]) -> Finder:
    with tempfile.TemporaryDirectory(prefix="driftline-") as folder:
        on_disk = {
            name: value.write_into(Path(folder, name)) if isinstance(value, _Files) else value
            for name, value in arguments.items()
        }
        return make(**on_disk)
