"""What `driftline ENGINE train` runs. It lies outside `training`, so that a missing PyTorch gives a plain message."""

import importlib
import sys

from driftline._command import exit_with

if __name__ == "__main__":
    exit_with(lambda: importlib.import_module(f"driftline.training.{sys.argv.pop(1)}").main())
