"""Reconstruction engines from the LHC's online farms."""

import importlib
from types import ModuleType

from driftline import lst, tpc
from driftline._native import InputError, instruction_sets
from driftline._native import version as _version

__all__ = ["InputError", "instruction_sets", "lst", "tpc"]
__version__: str = _version()

_LOADED_ON_FIRST_USE = ("batch", "compare", "plots")


def __getattr__(name: str) -> ModuleType:
    """These modules need libraries that are optional, or slow to import."""
    if name not in _LOADED_ON_FIRST_USE:
        raise AttributeError(f"module 'driftline' has no attribute {name!r}")
    return importlib.import_module(f"driftline.{name}")
