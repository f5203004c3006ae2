# Made by: python -m driftline._native_stub > python/driftline/_native.pyi

from collections.abc import Sequence
import enum
import os

import numpy
from numpy.typing import NDArray
import pyarrow


class InputError(ValueError):
    """
    Bad data, settings or usage. The message names the place and the cause.
    """

class DeviceError(RuntimeError):
    """The GPU failed."""

class DeviceMemoryError(DeviceError):
    """The job does not fit into the GPU's memory. The finder stays usable."""

def version() -> str: ...

def instruction_sets() -> list[str]:
    """The instruction sets that can run here, best first."""

def built_with_cuda() -> bool:
    """Whether this build has the back end cuda."""

def gpu_names() -> list[str]:
    """The GPUs by their `device` number; none without CUDA or a driver."""

class Execution:
    def __init__(self, arg0: str, arg1: int, arg2: str, arg3: int, arg4: float, /) -> None: ...

    def idle_options(self) -> list[str]: ...

def inert_path(arg: str, /) -> str: ...

def tpc_settings(arg: Sequence[tuple[str, str]], /) -> list[tuple[str, str, str, str, str, str]]: ...

def tpc_simulation_settings(arg: Sequence[tuple[str, str]], /) -> list[tuple[str, str, str, str, str, str]]: ...

def lst_settings(arg: Sequence[tuple[str, str]], /) -> list[tuple[str, str, str, str, str, str]]: ...

def lst_simulation_settings(arg: Sequence[tuple[str, str]], /) -> list[tuple[str, str, str, str, str, str]]: ...

class OptionKind(enum.Enum):
    toggle = 0

    text = 1

    texts = 2

    assignment = 3

    integer = 4

    size = 5

    path = 6

    number_or_path = 7

class OptionTopic(enum.Enum):
    result = 0

    machine = 1

    picture = 2

class Option:
    """A row of the table from which the commands take their options."""

    @property
    def flag(self) -> str: ...

    @property
    def kind(self) -> OptionKind: ...

    @property
    def value_name(self) -> str: ...

    @property
    def help(self) -> str: ...

    @property
    def topic(self) -> OptionTopic: ...

def tpc_options(arg: str, /) -> list[Option]: ...

def lst_options(arg: str, /) -> list[Option]: ...

class TpcSummary:
    """What a call counted."""

    @property
    def digits(self) -> int: ...

    @property
    def clusters(self) -> int: ...

    @property
    def noisy_pads(self) -> int: ...

    @property
    def suppressed_digits(self) -> int: ...

    @property
    def saturated_digits(self) -> int: ...

    @property
    def late_digits(self) -> int: ...

    @property
    def wrapped_clusters(self) -> int: ...

    @property
    def rejected_peaks(self) -> int: ...

    @property
    def double_peaks(self) -> int: ...

    @property
    def non_finite_outputs(self) -> int: ...

    @property
    def networks(self) -> str: ...

    @property
    def pads_in_noisy_sectors(self) -> int: ...

    @property
    def clamped_gains(self) -> int: ...

    @property
    def setup_warnings(self) -> list[str]: ...

    def __eq__(self, other: object, /) -> bool: ...

    def __getstate__(self) -> dict: ...

    def __setstate__(self, arg: dict, /) -> None: ...

    def warnings(self) -> list[str]: ...

    def __repr__(self) -> str: ...

class TpcFinder:
    def __init__(self, preset: str, config: str | os.PathLike | None, assignments: Sequence[tuple[str, str]], geometry: object | None, gains: object | None, pedestals: object | None, channel_map: object | None, networks: str | os.PathLike, files: Sequence[str | os.PathLike | None], onnx_runtime: bool, execution: Execution) -> None: ...

    def settings(self) -> list[tuple[str, str, str, str, str, str]]: ...

    def cluster(self, digits: object, axes: str, packed: bool, labels: bool, dump: bool, events: str | None, sectors: str | None) -> tuple[pyarrow.Table, dict[str, pyarrow.Table], TpcSummary, list[str]]: ...

    def windows(self, arg0: object, arg1: str, /) -> tuple[NDArray[numpy.float32], pyarrow.Table, list[tuple[str, str]], list[str]]: ...

    def pad_rows(self) -> pyarrow.Table: ...

def tpc_decode(path: str | os.PathLike, channel_map: object | None, assignments: Sequence[tuple[str, str]], sectors: str | None) -> tuple[pyarrow.Table, list[str]]: ...

def tpc_encode(arg0: object, arg1: str | os.PathLike, arg2: str, arg3: object | None, arg4: int) -> None: ...

def tpc_simulate(arg0: object, arg1: Sequence[int], arg2: Sequence[tuple[str, str]], arg3: int, /) -> tuple[pyarrow.Table, pyarrow.Table]: ...

def tpc_truth(arg: object, /) -> pyarrow.Table: ...

def tpc_score(truth: object, clusters: object, sectors: str | None) -> tuple[list[tuple[str, float]], list[str]]: ...

class LstPruned:
    """How many objects the limits on branching removed in dense cores."""

    @property
    def mini_doublets(self) -> int: ...

    @property
    def segments(self) -> int: ...

    @property
    def triplets(self) -> int: ...

    @property
    def quintuplets(self) -> int: ...

    @property
    def seeded_chains(self) -> int: ...

    def __eq__(self, other: object, /) -> bool: ...

    def __getstate__(self) -> dict: ...

    def __setstate__(self, arg: dict, /) -> None: ...

class LstSummary:
    """What a call counted. The candidates are pT5, pT3, T5, T4 and pLS."""

    @property
    def pruned(self) -> LstPruned: ...

    @property
    def events(self) -> int: ...

    @property
    def hits(self) -> int: ...

    @property
    def candidates(self) -> list[int]: ...

    def __eq__(self, other: object, /) -> bool: ...

    def __getstate__(self) -> dict: ...

    def __setstate__(self, arg: dict, /) -> None: ...

    def __repr__(self) -> str: ...

class LstFinder:
    def __init__(self, config: str | os.PathLike | None, assignments: Sequence[tuple[str, str]], geometry: object, networks: str | os.PathLike, execution: Execution) -> None: ...

    def settings(self) -> list[tuple[str, str, str, str, str, str]]: ...

    def track(self, events: object, chosen: str | None, dump: bool) -> tuple[pyarrow.Table, dict[str, pyarrow.Table], LstSummary]: ...

    def explain(self, events: object, chosen: str | None) -> tuple[dict[str, float], list[str]]: ...

    def training_tables(self, events: object, chosen: str | None, most_per_event: int) -> dict[str, pyarrow.Table]: ...

    def modules(self) -> pyarrow.Table: ...

    def connections(self) -> pyarrow.Table: ...

def lst_simulate(arg0: str, arg1: object, arg2: Sequence[tuple[str, str]], arg3: int, /) -> pyarrow.Table: ...

def lst_score(events: object, chosen: str | None, candidates: object) -> tuple[dict[str, float], list[str]]: ...

class ColumnKind(enum.Enum):
    int32 = 0

    float32 = 1

    float64 = 2

    text = 3

    list = 4

def load_columns(arg0: object, arg1: Sequence[tuple[str, ColumnKind, bool]], arg2: str, /) -> pyarrow.Table: ...

def tpc_outcomes(arg0: object, arg1: object, /) -> dict[str, pyarrow.Table]: ...

def tpc_pair_clusters(arg0: object, arg1: object, /) -> list[int]: ...

def tpc_pad_rows(arg: object, /) -> pyarrow.Table: ...

def lst_outcomes(arg0: object, arg1: object, /) -> dict[str, pyarrow.Table]: ...

def lst_event_positions(arg0: object, arg1: str, /) -> dict[str, pyarrow.Table]: ...

def lst_modules(arg: object, /) -> pyarrow.Table: ...
