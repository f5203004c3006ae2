# The libraries that ./run arm takes from conda-forge's linux-aarch64.
channels: [conda-forge, nodefaults]
dependencies:
  - libhwy>=1.3
