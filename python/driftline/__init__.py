"""Reconstruction engines from the LHC's online farms."""

from driftline import tpc
from driftline._native import InputError, instruction_sets
from driftline._native import version as _version

__all__ = ["InputError", "instruction_sets", "tpc"]
__version__: str = _version()
