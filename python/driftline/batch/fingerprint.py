"""What decides whether an earlier result still stands."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from driftline import _native
from driftline.batch.command import Command

# In an ONNX file, the key "location" and the length of its value, which names a file of weights.
_WEIGHTS_ELSEWHERE = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


def _files_behind(path: Path) -> Iterator[Path]:
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        yield file
        if file.suffix.lower() == ".onnx" and file.is_file():
            model = file.read_bytes()
            names = {model[key.end() : key.end() + ord(key[1])] for key in _WEIGHTS_ELSEWHERE.finditer(model)}
            yield from (file.parent / name.decode(errors="replace") for name in sorted(names))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_read(command: Command) -> list[Path]:
    """Every file that the options bring in."""
    return [file for path in command.paths_read() for file in _files_behind(path) if file.is_file()]


def fingerprint(command: Command, version: str) -> str:
    """Of the options, the contents of the files that they name, and the program with its built-in networks."""
    extension = Path(_native.__file__)  # The program of a wheel only calls it.
    contents = [(file.name, _digest(file)) for file in [command.program, extension, *files_read(command)]]
    return hashlib.sha256(json.dumps([version, command.engine, command.options, contents]).encode()).hexdigest()


def stamp(path: Path) -> str:
    """A file's place, size and time of change. Reading an input through would cost about as much as processing it."""
    status = path.stat()
    return f"{path}: {status.st_size} bytes at {status.st_mtime_ns}"
