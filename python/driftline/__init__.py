"""Reconstruction engines: `driftline.tpc` finds clusters, and `driftline.lst` and `driftline.silicon` find tracks."""

import importlib
from types import ModuleType

from driftline import _native, lst, silicon, tpc
from driftline._native import DeviceError, DeviceMemoryError, InputError, built_with_cuda, gpu_names, instruction_sets

__all__ = [
    "DeviceError",
    "DeviceMemoryError",
    "InputError",
    "built_with_cuda",
    "gpu_names",
    "instruction_sets",
    "lst",
    "silicon",
    "tpc",
]
__version__: str = _native.version()

_LOADED_ON_FIRST_USE = ("batch", "compare", "plots")


def __getattr__(name: str) -> ModuleType:
    """These modules need libraries that are optional, or slow to import."""
    if name not in _LOADED_ON_FIRST_USE:
        raise AttributeError(f"module 'driftline' has no attribute {name!r}")
    return importlib.import_module(f"driftline.{name}")
