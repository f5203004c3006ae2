# Added to run.yml for ROOT files, the Python package, training, the tests and the linters.
channels: [conda-forge, nodefaults]
dependencies:
  - ccache
  - clang=22
  - clang-tools=22
  - gtest=1.17
  - gmock=1.17
  - eigen=5
  # 6.40.00 aborts when it writes large events with zlib.
  - root_base!=6.40.00
  - python=3.11
  - pip
  - nanobind=2.12
  - numpy
  - pyarrow=24
  - pandas
  - awkward>=2.8
  - pytorch-cpu=2.10
  - onnx=1.21
  - onnxscript
  - onnxruntime-cpp=1.24.*=*cpu
  - matplotlib-base
  - distributed
  - dask-jobqueue
  - scikit-build-core
  - pytest
  - ruff=0.16
  - mypy=2.3
  # For analysis scripts started with ./run exec.
  - scipy
  - numba
  - uproot
