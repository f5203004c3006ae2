# The compiler and the emulator of ./run arm.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_impl_linux-aarch64=14
  - sysroot_linux-aarch64=2.34
  - qemu-execve-aarch64
