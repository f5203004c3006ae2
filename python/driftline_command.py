"""The `driftline` command of a wheel. It lies outside the package, which takes longer to import than many a job."""

import importlib.util
import os
import signal
import sys
from pathlib import Path


def main() -> None:
    package = importlib.util.find_spec("driftline")
    if package is None or package.origin is None:
        sys.exit("driftline: error: the Python package is missing; install it again")
    # Some commands hand over to python3, which must be this one even if its environment is not activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(package.origin).with_name("driftline"), ["driftline", *sys.argv[1:]])
