"""How the commands that run in Python report and end."""

import json
import os
import shutil
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from driftline._native import InputError


def find_program() -> Path | None:
    """The driftline command. That of this Python comes first, even if its environment is not activated."""
    found = shutil.which("driftline", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    return Path(found).absolute() if found else None


def reporter(quiet: bool) -> Callable[[str], None]:
    return lambda line: None if quiet else print(line, file=sys.stderr)


def read_log(text: str) -> tuple[str, tuple[str, ...]]:
    """The closing message and the warnings of a run with --log-json. What others printed goes with the message."""
    message: list[str] = []
    warned: list[str] = []
    for line in filter(None, text.split("\n")):
        try:
            said = json.loads(line)
            (warned if said["kind"] == "warning" else message).append(said["text"])
        except (ValueError, TypeError, KeyError):
            message.append(line)
    return "\n".join(message), tuple(warned)


def _with_output_written(command: Callable[[], int]) -> int:
    try:
        return command()
    finally:
        try:
            print(end="", flush=True)
        except OSError as error:
            # Or Python would try again as it ends, and make the exit code 120.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise OSError(f"cannot write to standard output: {error.strerror}") from error


def exit_with(command: Callable[[], int]) -> NoReturn:
    """Runs a command, with the messages and exit codes of the driftline executable."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.showwarning = lambda message, *_: print(f"driftline: warning: {message}", file=sys.stderr)
    try:
        sys.exit(_with_output_written(command))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except UnicodeDecodeError as error:  # The extension's complaint quotes a name or a field that is not UTF-8.
        print(f"driftline: error: {error.object.decode(errors='replace')}", file=sys.stderr)
        sys.exit(2)
    except (InputError, ImportError, MemoryError, OSError, RuntimeError) as error:
        print(f"driftline: error: {str(error) or 'out of memory'}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
