#pragma once

// The state that the pretended GPUs share. The environment sets it up:
//   PTXSIM_PTX    the folder of *.ptx from cuobjdump -ptx (required)
//   PTXSIM_LOG    a file for a line on each launch, copy, fill, allocation and wait
//   PTXSIM_RACE   if set, check shared and global memory for races
//   PTXSIM_CHAOS  a seed: shuffle blocks, interleave four of them, and split warps at random
//   PTXSIM_SM     the compute capability, by default 75
//   PTXSIM_GB     the memory that it reports, by default 8

#include <cstddef>
#include <cstdio>
#include <random>

#include "kernel.hpp"

namespace ptxsim {

/// For the race check: the last writer of one byte, and a reader. Threads count from 1.
struct Shadow {
  struct Visit {
    u32 thread;
    u32 stamp;  ///< 16 bits of the launch's number, 1 for atomic or volatile, 15 of the block's count of barriers.
    u32 warp_barriers;
  };
  Visit write;
  Visit read;
};

/// Device pointers lie in a range that the host cannot touch, and the bytes lie elsewhere. No address is used twice.
class GlobalMemory {
 public:
  explicit GlobalMemory(bool with_shadow);

  /// Filled with rubbish. Null when the addresses have run out.
  void* allocate(std::size_t bytes);
  void release(void* start);

  [[nodiscard]] bool covers(u64 address) const { return address - base_ < span; }
  [[nodiscard]] bool covers(const void* address) const { return covers(reinterpret_cast<u64>(address)); }
  [[nodiscard]] bool is_allocated(u64 address, int bytes) const {
    return covers(address) && address % grain + bytes <= allocated_[(address - base_) / grain];
  }
  [[nodiscard]] u8* bytes_at(u64 address) const { return bytes_ + (address - base_); }
  [[nodiscard]] Shadow* shadow_at(u64 address) const { return shadow_ + (address - base_); }
  /// Where a copy or fill finds its bytes. Host memory stays as it is.
  [[nodiscard]] void* resolve(const void* start, std::size_t bytes) const;

 private:
  static constexpr u64 span = 1ULL << 37;
  static constexpr u64 grain = 128;

  u64 base_;
  u8* bytes_;
  u8* allocated_;  ///< How many bytes of each grain.
  Shadow* shadow_;
  u64 used_ = 4096;
  std::map<u64, std::size_t> allocations_;
};

struct Device {
  Device();

  /// Counts something suspect, to be printed at exit. A kind that starts with "RACE" fails check_ptx.
  void note(const char* kind, const Kernel& kernel, const Instruction& instruction);
  void log_call(const char* what, std::size_t bytes = 0) const;

  const bool race;
  const bool chaos;
  const int compute_capability;
  const std::size_t reported_bytes;
  GlobalMemory memory;
  std::map<std::string, Kernel> kernels;
  std::mt19937 random;
  std::FILE* log = nullptr;
  std::map<std::string, u64> findings;
  u32 launch_number = 0;  ///< From 1 to 65535, and round again.
};

Device& device();

}  // namespace ptxsim
