// Loads, stores and atomics. Each is checked for its alignment, its bounds and races.

#include <algorithm>
#include <cinttypes>
#include <cstring>

#include "issue.hpp"

namespace ptxsim {
namespace {

enum class Access : u8 { read, write, atomic_read, atomic_write };

[[noreturn]] void bad_access(const char* what, u64 address, const Issue& issue) {
  char place[32];
  std::snprintf(place, sizeof place, " at %#" PRIx64, address);
  issue.fail(what + std::string(place));
}

/// Two threads of a launch race on a byte if one writes, no barrier of theirs lies between, and not both are atomic.
void check_race(const Issue& issue, int lane, Shadow* shadow, const u8* data, int bytes, Access access,
                const u8* stored) {
  constexpr u32 atomic_bit = 1 << 15;
  constexpr u32 barrier_bits = atomic_bit - 1;
  const bool writes = access == Access::write || access == Access::atomic_write;
  const bool is_atomic = access == Access::atomic_read || access == Access::atomic_write;
  const Shadow::Visit now{
      u32(issue.block.index) * issue.run.launch.threads + issue.warp.index * 32 + lane + 1,
      issue.run.gpu.launch_number << 16 | (is_atomic ? atomic_bit : 0) | (issue.block.barriers & barrier_bits),
      issue.warp.warp_barriers};
  const auto clashes = [&](Shadow::Visit earlier) {
    if (earlier.thread == 0 || earlier.thread == now.thread || earlier.stamp >> 16 != issue.run.gpu.launch_number)
      return false;
    if (earlier.stamp & now.stamp & atomic_bit) return false;
    if ((earlier.thread - 1) / issue.run.launch.threads != u32(issue.block.index)) return true;
    const bool same_warp = (earlier.thread - 1) % issue.run.launch.threads / 32 == u32(issue.warp.index);
    if (same_warp && earlier.warp_barriers != now.warp_barriers) return false;
    return (earlier.stamp & barrier_bits) == (now.stamp & barrier_bits);
  };
  for (int i = 0; i < bytes; ++i) {
    const bool changes_nothing = stored && stored[i] == data[i];
    if (clashes(shadow[i].write)) {
      issue.note(!writes ? "RACE, read after write" : changes_nothing ? "stores of equal values" : "RACE, two writes");
    } else if (writes && clashes(shadow[i].read)) {
      issue.note(changes_nothing ? "store of an equal value after a read" : "RACE, write after read");
    }
    if (writes) {
      shadow[i].write = now;
    } else if (!clashes(shadow[i].read)) {
      shadow[i].read = now;
    }
  }
}

/// Checks an access by one lane, and returns its bytes. `stored` is what a store is about to write.
u8* locate(const Issue& issue, int lane, u64 address, int bytes, Access access, const u8* stored = nullptr) {
  Space space = issue.in.space;
  if (space == Space::generic) {
    space = address >> space_shift ? Space(address >> space_shift) : Space::global;
    address &= within_space;
  } else if (space == Space::shared) {
    address = u32(address);
  }
  const auto require = [&](bool holds, const char* otherwise) {
    if (!holds) [[unlikely]]
      bad_access(otherwise, address, issue);
  };
  const auto lies_within = [&](u64 size) { return address < size && address + bytes <= size; };
  require((address & (bytes - 1)) == 0, "misaligned");
  const bool watched = issue.run.gpu.race && issue.run.kernel.is_ours;
  u8* data = nullptr;
  switch (space) {
    case Space::global:
      require(issue.run.gpu.memory.is_allocated(address, bytes), "outside any allocation on the device");
      data = issue.run.gpu.memory.bytes_at(address);
      if (watched) check_race(issue, lane, issue.run.gpu.memory.shadow_at(address), data, bytes, access, stored);
      return data;
    case Space::shared:
      require(lies_within(issue.run.shared_bytes), "outside shared memory");
      data = &issue.block.shared[address];
      if (watched) check_race(issue, lane, &issue.block.shadow[address], data, bytes, access, stored);
      return data;
    case Space::local:
      require(lies_within(issue.run.kernel.local_bytes), "outside the stack frame");
      return issue.warp.local + lane * issue.run.kernel.local_bytes + address;
    default:
      require(space == Space::parameter, "not device memory");
      require(lies_within(issue.run.kernel.parameter_bytes) && access == Access::read, "outside the parameters");
      return const_cast<u8*>(&issue.run.launch.parameters[address]);
  }
}

u64 read_value(const u8* data, int bytes) {
  const auto read = [data]<class T>(T value) {
    std::memcpy(&value, data, sizeof value);
    return u64(value);
  };
  return bytes == 4 ? read(u32{}) : bytes == 8 ? read(u64{}) : bytes == 2 ? read(std::uint16_t{}) : *data;
}

}  // namespace

void load_or_store(const Issue& issue) {
  const Instruction& in = issue.in;
  const bool stores = in.op == Op::st;
  const std::vector<int>& values = in.operands[stores];
  const u64* addresses = stores ? issue.d : issue.a;
  const int width = in.type.bits / 8;
  const int bytes = width * int(values.size());
  const Access access = stores ? (in.is_volatile ? Access::atomic_write : Access::write)
                               : (in.is_volatile ? Access::atomic_read : Access::read);
  Register* const registers = issue.warp.registers;
  u64 sectors[32];  // The distinct 32 bytes of global memory that the lanes touch.
  int count = 0;
  for (const int l : issue.lanes) {
    const u64 address = addresses[l] + in.offset;
    if (stores) {
      u8 stored[32];
      for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(stored + i * width, &registers[values[i]][l], 8);
      std::memcpy(locate(issue, l, address, bytes, access, stored), stored, bytes);
    } else {
      const u8* data = locate(issue, l, address, bytes, access);
      for (std::size_t i = 0; i < values.size(); ++i)
        registers[values[i]][l] = extend(read_value(data + i * width, width), in.type);
    }
    if (issue.run.gpu.memory.covers(address) && std::find(sectors, sectors + count, address / 32) == sectors + count)
      sectors[count++] = address / 32;
  }
  issue.run.sectors += count;
  issue.warp.length.loads += count > 0 && !stores;
}

void atomic(const Issue& issue) {
  const Instruction& in = issue.in;
  const int bytes = in.type.bits / 8;
  for (const int l : issue.lanes) {
    u8* data = locate(issue, l, issue.a[l] + in.offset, bytes, Access::atomic_write);
    const u64 old = extend(read_value(data, bytes), in.type);
    const u64 given = extend(issue.b[l], in.type);
    const bool is_less = in.type.is_signed ? i64(old) < i64(given) : old < given;
    u64 value = given;
    switch (in.mode) {
      case Mode::add: value = old + given; break;
      case Mode::bit_or: value = old | given; break;
      case Mode::bit_and: value = old & given; break;
      case Mode::min: value = is_less ? old : given; break;
      case Mode::max: value = is_less ? given : old; break;
      case Mode::cas: value = old == given ? issue.c[l] : old; break;
      default: break;
    }
    std::memcpy(data, &value, bytes);
    issue.d[l] = old;
    issue.run.atomics += in.space != Space::shared;
  }
}

}  // namespace ptxsim
