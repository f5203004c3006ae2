"""Reconstruction engines from the LHC's online farms."""

from driftline import lst, tpc
from driftline._native import InputError, instruction_sets
from driftline._native import version as _version

__all__ = ["InputError", "instruction_sets", "lst", "tpc"]
__version__: str = _version()
