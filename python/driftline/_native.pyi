import enum
import os
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_Assignments: TypeAlias = list[tuple[str, str]]
_SettingRows: TypeAlias = list[tuple[str, str, str, str, str, str]]

class InputError(ValueError):
    """Bad data, settings or usage. The message names the place and the cause."""

class DeviceError(RuntimeError):
    """The GPU failed."""

class DeviceMemoryError(DeviceError):
    """The job does not fit into the GPU's memory. The finder stays usable."""

class Execution:
    def __init__(
        self, backend: str, threads: int, instruction_set: str, device: int, device_memory: float, /
    ) -> None: ...

class TpcFinder:
    def __init__(
        self,
        preset: str,
        config: str | os.PathLike[str] | None,
        assignments: _Assignments,
        geometry: object,
        gains: object,
        pedestals: object,
        channel_map: object,
        networks: str | os.PathLike[str],
        files: Sequence[str | os.PathLike[str] | None],
        onnx_runtime: bool,
        execution: Execution,
    ) -> None: ...
    def settings(self) -> _SettingRows: ...
    def pad_rows(self) -> pa.Table: ...
    def cluster(
        self, digits: object, axes: str, packed: bool, labels: bool, dump: bool, /
    ) -> tuple[pa.Table, dict[str, pa.Table], TpcSummary, list[str]]: ...
    def windows(self, digits: object, axes: str, /) -> tuple[NDArray[np.float32], pa.Table, _Assignments]: ...

class TpcSummary:
    digits: int
    clusters: int
    noisy_pads: int
    suppressed_digits: int
    """Removed by the pedestal or the threshold."""
    saturated_digits: int
    """Held at the largest charge."""
    late_digits: int
    """After last_time_bin."""
    wrapped_clusters: int
    """Packed with a time that does not fit."""
    rejected_peaks: int
    """The classifier saw no cluster in them."""
    double_peaks: int
    """The classifier saw two."""
    non_finite_outputs: int
    """Decisions and measurements left out for a NaN or an infinity."""
    networks: str
    """Which ones ran, and by which path."""
    def warnings(self) -> list[str]: ...

def version() -> str: ...
def instruction_sets() -> list[str]:
    """The instruction sets that can run here, best first."""

def built_with_cuda() -> bool:
    """Whether this build has the back end cuda."""

def gpu_names() -> list[str]:
    """The GPUs by their `device` number; none without CUDA or a driver."""

def tpc_settings(assignments: _Assignments, /) -> _SettingRows: ...
def tpc_simulation_settings(assignments: _Assignments, /) -> _SettingRows: ...
def lst_settings(assignments: _Assignments, /) -> _SettingRows: ...
def lst_simulation_settings(assignments: _Assignments, /) -> _SettingRows: ...
def tpc_decode(
    path: str | os.PathLike[str], channel_map: object, assignments: _Assignments, /
) -> tuple[pa.Table, list[str]]: ...
def tpc_encode(
    digits: object, path: str | os.PathLike[str], format: str, channel_map: object, first_orbit: int, /
) -> None: ...
def tpc_simulate(
    geometry: object, sectors: list[int], assignments: _Assignments, threads: int, /
) -> tuple[pa.Table, pa.Table]: ...
def tpc_truth(source: object, /) -> pa.Table: ...
def tpc_score(truth: object, clusters: object, /) -> list[tuple[str, float]]: ...

class LstPruned:
    """How many objects the limits on branching removed in dense cores."""

    mini_doublets: int
    segments: int
    triplets: int
    quintuplets: int
    seeded_chains: int

class LstSummary:
    pruned: LstPruned
    events: int
    hits: int
    candidates: list[int]
    """How many pT5, pT3, T5, T4 and pLS."""

class LstFinder:
    def __init__(
        self,
        config: str | os.PathLike[str] | None,
        assignments: _Assignments,
        geometry: object,
        networks: str | os.PathLike[str],
        execution: Execution,
    ) -> None: ...
    def settings(self) -> _SettingRows: ...
    def track(self, events: object, dump: bool, /) -> tuple[pa.Table, dict[str, pa.Table], LstSummary]: ...
    def training_tables(self, events: object, most_per_event: int, /) -> dict[str, pa.Table]: ...
    def explain(self, events: object, /) -> dict[str, float]: ...
    def modules(self) -> pa.Table: ...
    def connections(self) -> pa.Table: ...

def lst_simulate(workload: str, geometry: object, assignments: _Assignments, threads: int, /) -> pa.Table: ...
def lst_score(events: object, candidates: object, /) -> dict[str, float]: ...

class ColumnKind(enum.Enum):
    int32 = ...
    float32 = ...
    float64 = ...
    text = ...
    list = ...

def load_columns(table: object, columns: list[tuple[str, ColumnKind, bool]], item: str, /) -> pa.Table: ...
def tpc_outcomes(truth: object, clusters: object, /) -> dict[str, pa.Table]: ...
def tpc_pair_clusters(first: object, second: object, /) -> list[int]: ...
def tpc_pad_rows(geometry: object, /) -> pa.Table: ...
def lst_outcomes(events: object, candidates: object, /) -> dict[str, pa.Table]: ...
def lst_event_positions(events: object, number: int, /) -> dict[str, pa.Table]: ...
def lst_modules(geometry: object, /) -> pa.Table: ...
