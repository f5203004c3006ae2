#pragma once

// The state of running blocks, and one instruction as a warp issues it.

#include <bit>

#include "device.hpp"

namespace ptxsim {

inline constexpr int space_shift = 60;
inline constexpr u64 within_space = (1ULL << space_shift) - 1;

/// One value for each lane. The bits above an instruction's type hold anything, so readers use extend().
using Register = u64[32];

inline u64 extend(u64 value, Type type) {
  const int spare = 64 - type.bits;
  return type.is_signed ? u64(i64(value << spare) >> spare) : value << spare >> spare;
}

/// The set bits of a mask, for a range-based loop.
struct Lanes {
  u32 mask;

  [[nodiscard]] Lanes begin() const { return *this; }
  [[nodiscard]] static Lanes end() { return {0}; }
  int operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const Lanes&) const = default;
};

enum class Wait : u8 { no, for_warp, for_block };

/// The lanes of a warp that are at the same instruction.
struct Path {
  int pc;
  u32 mask;
  Wait wait = Wait::no;
};

/// Work that must be done in series.
struct Length {
  u64 instructions = 0;
  u64 loads = 0;  ///< From global memory.
};

struct Warp {
  int index;
  u32 launched;  ///< The lanes that exist.
  Register* registers;
  u8* local;
  u32 warp_barriers = 0;  ///< Passed so far, by any of its lanes.
  u32 live = 0;           ///< The lanes that have not returned.
  std::vector<Path> paths;
  Length length;  ///< A barrier raises it to that of the block's longest warp.
};

struct Block {
  bool running = false;
  int index = 0;
  std::vector<Warp> warps;
  std::vector<u8> shared;
  std::vector<Shadow> shadow;
  u32 barriers = 0;  ///< Passed so far.
  bool any = false;  ///< The result of the current barrier_or.
};

/// A launch while it runs, and what it has cost so far.
struct Run {
  const Launch& launch;
  const Kernel& kernel = *launch.kernel;
  int shared_bytes = kernel.shared_bytes + launch.dynamic_shared_bytes;
  Device& gpu = device();
  u64 sectors = 0;
  u64 atomics = 0;
};

/// One instruction on some lanes of a warp. As in NVIDIA's manual, d is the result and a, b and c are the sources.
struct Issue {
  Issue(Run& its_run, Block& its_block, Warp& its_warp, const Instruction& instruction, u32 mask)
      : run(its_run),
        block(its_block),
        warp(its_warp),
        in(instruction),
        lanes{mask},
        d(operand(0)),
        a(operand(1)),
        b(operand(2)),
        c(operand(3)) {}

  [[nodiscard]] u64* operand(std::size_t place, std::size_t element = 0) const {
    return place < in.operands.size() ? warp.registers[in.operands[place][element]] : nullptr;
  }
  [[noreturn]] void fail(const std::string& what) const { fault(what + " in " + run.kernel.name + " | " + in.text); }
  void note(const char* kind) const { run.gpu.note(kind, run.kernel, in); }

  Run& run;
  Block& block;
  Warp& warp;
  const Instruction& in;
  Lanes lanes;
  u64 *d, *a, *b, *c;
};

void load_or_store(const Issue& issue);
void atomic(const Issue& issue);
/// For an instruction across the lanes of a warp, which exchange() then carries out.
bool all_have_arrived(const Issue& issue);
void exchange(const Issue& issue);
/// An instruction within each lane.
void compute(const Issue& issue);

}  // namespace ptxsim
