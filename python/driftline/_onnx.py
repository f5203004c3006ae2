"""A network in the package onnxruntime, for an extension that does not link ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np

from driftline._native import InputError

_FLOATS = {"tensor(float)": np.float32, "tensor(float16)": np.float16}
_GPU = "CUDAExecutionProvider"
_ONLY_FATAL_MESSAGES = 4

Port = tuple[bool, list[int]]
"""Whether it holds floats, and its extents, with -1 for an open one."""


def _ports(described: list[Any]) -> list[Port]:
    return [(port.type in _FLOATS, [n if isinstance(n, int) else -1 for n in port.shape]) for port in described]


class Session:
    def __init__(self, graph: bytes, folder: Path, may_use_gpu: bool, device: int) -> None:
        try:
            import onnxruntime
        except ModuleNotFoundError as error:
            raise InputError("other networks need ONNX Runtime; run: pip install onnxruntime") from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The finder's own threads each run their batches.
        options.log_severity_level = _ONLY_FATAL_MESSAGES
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
        providers: list[object] = ["CPUExecutionProvider"]
        if may_use_gpu and _GPU in onnxruntime.get_available_providers():
            # TF32 keeps ten bits of each factor, and would move clusters.
            providers.insert(0, (_GPU, {"device_id": device, "use_tf32": 0}))
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=0)
        except Exception as error:  # Its errors have no base class of their own.
            raise InputError(f"ONNX Runtime cannot run it: {error}") from error

    def inputs(self) -> list[Port]:
        return _ports(self._session.get_inputs())

    def outputs(self) -> list[Port]:
        return _ports(self._session.get_outputs())

    def metadata(self) -> dict[str, str]:
        return dict(self._session.get_modelmeta().custom_metadata_map)

    def is_on_gpu(self) -> bool:
        return _GPU in self._session.get_providers()

    def run(self, values: bytes, extents: list[int]) -> tuple[list[int], bytes]:
        """Takes and gives float32."""
        (port,) = self._session.get_inputs()
        with np.errstate(over="ignore"):
            tensor = np.frombuffer(values, np.float32).reshape(extents).astype(_FLOATS[port.type], copy=False)
        try:
            (output,) = self._session.run(None, {port.name: tensor})
        except Exception as error:
            raise InputError(str(error)) from error
        return list(output.shape), output.astype(np.float32, copy=False).tobytes()
