# The compiler with which the full tests build for AMD's cards. Its C and C++ libraries are those of run.yml's compiler.
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx=19
  - clang-tools=19
  - compiler-rt=19
  - lld=19
  - libgcc-devel_linux-64=14
  - libstdcxx-devel_linux-64=14
  - sysroot_linux-64=2.17
