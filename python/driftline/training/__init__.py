"""Training of the networks, with PyTorch."""

import importlib.util

for _library in ("torch", "onnx"):
    if importlib.util.find_spec(_library) is None:
        raise ModuleNotFoundError("training needs PyTorch and onnx; run: pip install torch onnx", name=_library)
