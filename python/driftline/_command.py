"""How the commands that run in Python report and end."""

import signal
import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

from driftline._native import InputError


def reporter(quiet: bool) -> Callable[[str], None]:
    return lambda line: None if quiet else print(line, file=sys.stderr)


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
