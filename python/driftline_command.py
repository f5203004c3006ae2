"""The `driftline` command of a wheel. It lies outside the package, which takes longer to import than many a job."""

import importlib.machinery
import importlib.util
import os
import signal
import sys
from pathlib import Path


def main() -> int:
    package = importlib.util.find_spec("driftline")
    folder = Path(package.origin).parent if package and package.origin else None
    extension = importlib.machinery.PathFinder.find_spec("driftline._native", [str(folder)]) if folder else None
    if folder is None or extension is None or extension.loader is None:
        sys.exit("driftline: error: the Python package is missing; install it again")
    # Some commands hand over to Python, which must be this one even if its environment is not activated.
    os.environ["DRIFTLINE_PYTHON"] = sys.executable
    # Python ignores these, and the program would leave them so.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    if (with_root := folder / "driftline").exists():
        os.execv(with_root, ["driftline", *sys.argv[1:]])
    # Inside Python the program can call on uproot and onnxruntime.
    native = sys.modules[extension.name] = importlib.util.module_from_spec(extension)
    extension.loader.exec_module(native)
    return int(native.run_program([b"driftline", *map(os.fsencode, sys.argv[1:])]))
