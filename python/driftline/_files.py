"""Output appears whole or not at all, and never replaces an input."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from driftline._native import InputError


def require_usable_place(output: Path, inputs: Iterable[str | os.PathLike[str] | None] = ()) -> None:
    if not output.parent.is_dir():
        raise InputError(f"{output}: its folder does not exist")
    if output.is_dir():
        raise InputError(f"{output}: this is a folder")
    if any(other is not None and Path(other).resolve() == output.resolve() for other in inputs):
        raise InputError(f"{output}: the output would overwrite another file of this command, or its input")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A place to write, which becomes `path` unless there is an exception. A link's file is replaced."""
    require_usable_place(path)
    place = path.resolve() if path.is_file() else path
    try:
        with tempfile.TemporaryDirectory(dir=place.parent, prefix=".driftline-") as folder:
            pending = Path(folder) / path.name
            yield pending
            pending.replace(place)
    except OSError as error:
        raise OSError(f"{path}: cannot write it: {error.strerror or error}") from error


def write_whole(path: Path, text: str) -> None:
    with whole_file(path) as pending:
        pending.write_text(text, encoding="utf-8")
