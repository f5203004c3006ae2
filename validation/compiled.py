"""Numba, with a cache that an edit to any file of the simulations empties."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Numba watches only a function's own file, and would go on using stale callees and constants from the others.
PACKAGE = Path(__file__).parent
SOURCES = b"".join(path.read_bytes() for path in sorted([*PACKAGE.glob("tracker/*.py"), *PACKAGE.glob("geant4/*.py")]))
numba.config.CACHE_DIR = str(PACKAGE / "__pycache__" / f"numba-{hashlib.sha256(SOURCES).hexdigest()[:16]}")


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True)(function))


def inlined(function: Function) -> Function:
    """For inner loops, where a call would count references to every array that it is given."""
    return cast(Function, numba.njit(inline="always")(function))
