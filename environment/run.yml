# What building and running the command line needs.
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - gxx=14
  - cmake>=3.28
  - ninja
  - libhwy=1.4
  - tbb-devel
  - libarrow=24.*=*cpu
  - libparquet=24
  - cli11
  - tomlplusplus
  - indicators
