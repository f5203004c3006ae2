# Added to run.yml for the pictures of ./run demo, where there is no development environment.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - nanobind=2.12
  - numpy
  - pyarrow-core=24
  - matplotlib-base
