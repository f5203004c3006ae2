"""What the commands that draw and compare have in common: how they write, and how they end."""

import os
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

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
    """A place to write, which becomes `path` unless there is an exception."""
    require_usable_place(path)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".driftline-") as folder:
            pending = Path(folder) / path.name
            yield pending
            pending.replace(path)
    except OSError as error:
        raise OSError(f"{path}: cannot write it: {error.strerror or error}") from error


def exit_with(command: Callable[[], int]) -> NoReturn:
    """Runs a command, with the messages and exit codes of the driftline executable."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.showwarning = lambda message, *_: print(f"driftline: warning: {message}", file=sys.stderr)
    try:
        sys.exit(command())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except UnicodeDecodeError as error:  # The extension's complaint quotes a name or a field that is not UTF-8.
        print(f"driftline: error: {error.object.decode(errors='replace')}", file=sys.stderr)
        sys.exit(2)
    except (InputError, ImportError, MemoryError, OSError, RuntimeError) as error:
        print(f"driftline: error: {str(error) or 'out of memory'}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
