import os
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

class InputError(ValueError): ...
class TpcOptions: ...

class TpcSummary:
    digits: int
    clusters: int
    noisy_pads: int
    suppressed_digits: int
    saturated_digits: int
    late_digits: int
    wrapped_clusters: int
    rejected_peaks: int
    double_peaks: int
    non_finite_outputs: int
    networks: str
    def warnings(self) -> list[str]: ...

def version() -> str: ...
def instruction_sets() -> list[str]: ...
def tpc_options(
    preset: str,
    config: str | os.PathLike[str] | None,
    assignments: list[tuple[str, str]],
    geometry: object,
    gains: object,
    pedestals: object,
    backend: str,
    threads: int,
    instruction_set: str,
    neural: bool,
    networks: Sequence[str | os.PathLike[str] | None],
    onnx_runtime: bool,
    channel_map: object,
) -> TpcOptions: ...
def tpc_windows(
    digits: object, options: TpcOptions, axes: str, /
) -> tuple[NDArray[np.float32], pa.Table, list[tuple[str, str]]]: ...
def tpc_cluster(
    digits: object, options: TpcOptions, axes: str, packed: bool, labels: bool, dump: bool, /
) -> tuple[pa.Table, dict[str, pa.Table], TpcSummary, list[str]]: ...
def tpc_decode(path: str | os.PathLike[str], options: TpcOptions, /) -> tuple[pa.Table, list[str]]: ...
def tpc_encode(
    digits: object, path: str | os.PathLike[str], format: str, channel_map: object, first_orbit: int, /
) -> None: ...
def tpc_simulate(
    geometry: object, sectors: list[int], assignments: list[tuple[str, str]], threads: int, /
) -> tuple[pa.Table, pa.Table]: ...
def tpc_truth(source: object, /) -> pa.Table: ...
def tpc_score(truth: object, clusters: object, /) -> list[tuple[str, float]]: ...

class LstPruned:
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

class LstFinder:
    def __init__(
        self,
        config: str | os.PathLike[str] | None,
        assignments: list[tuple[str, str]],
        geometry: object,
        networks: str | os.PathLike[str],
        backend: str,
        threads: int,
        instruction_set: str,
    ) -> None: ...
    def track(self, events: object, dump: bool, /) -> tuple[pa.Table, dict[str, pa.Table], LstSummary]: ...
    def training_tables(self, events: object, most_per_event: int, /) -> dict[str, pa.Table]: ...
    def explain(self, events: object, /) -> dict[str, float]: ...
    def modules(self) -> pa.Table: ...
    def connections(self) -> pa.Table: ...

def lst_simulate(workload: str, geometry: object, assignments: list[tuple[str, str]], /) -> pa.Table: ...
def lst_score(events: object, candidates: object, /) -> dict[str, float]: ...
