// Device memory, the log, and the report at exit.

#include "device.hpp"

#include <sys/mman.h>

#include <cinttypes>
#include <cstdlib>
#include <cstring>

namespace ptxsim {
namespace {

/// Addresses only: pages cost memory once they are written.
void* reserve(u64 bytes, int protection = PROT_READ | PROT_WRITE) {
  void* start = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) fault("cannot reserve " + std::to_string(bytes >> 30) + " GiB of addresses");
  return start;
}

long long setting(const char* name, long long otherwise) {
  const char* value = std::getenv(name);
  return value ? std::atoll(value) : otherwise;
}

void report() {
  const Device& gpu = device();
  int ours = 0;
  int ran = 0;
  for (const auto& [name, kernel] : gpu.kernels) {
    ours += kernel.is_ours;
    ran += kernel.is_ours && kernel.launches > 0;
  }
  std::fprintf(stderr, "ptxsim: %d of Driftline's %d kernels ran\n", ran, ours);
  for (const auto& [finding, count] : gpu.findings) {
    std::fprintf(stderr, "ptxsim: %s (%" PRIu64 " times)\n", finding.c_str(), count);
    if (gpu.log) std::fprintf(gpu.log, "finding\t%s\n", finding.c_str());
  }
  if (gpu.log) std::fflush(gpu.log);
}

}  // namespace

void fault(const std::string& message) {
  std::fprintf(stderr, "ptxsim: FAULT: %s\n", message.c_str());
  std::abort();
}

GlobalMemory::GlobalMemory(bool with_shadow)
    : base_(reinterpret_cast<u64>(reserve(span, PROT_NONE))),
      bytes_(static_cast<u8*>(reserve(span))),
      allocated_(static_cast<u8*>(reserve(span / grain))),
      shadow_(with_shadow ? static_cast<Shadow*>(reserve(span * sizeof(Shadow))) : nullptr) {}

void* GlobalMemory::allocate(std::size_t bytes) {
  if (bytes > span || used_ + bytes > span) return nullptr;
  const u64 address = base_ + used_;
  allocations_[address] = bytes;
  std::memset(bytes_ + used_, 0xCD, bytes);
  std::memset(allocated_ + used_ / grain, grain, bytes / grain);
  allocated_[(used_ + bytes) / grain] = bytes % grain;
  used_ += (bytes + 8191) & ~4095ULL;  // Leaves a page free before the next.
  return reinterpret_cast<void*>(address);
}

void GlobalMemory::release(void* start) {
  const auto found = allocations_.find(reinterpret_cast<u64>(start));
  if (found == allocations_.end()) fault("cudaFree of something that is not an allocation");
  const auto [address, bytes] = *found;
  std::memset(allocated_ + (address - base_) / grain, 0, (bytes + grain - 1) / grain);
  madvise(bytes_at(address), bytes, MADV_DONTNEED);
  if (shadow_) madvise(shadow_at(address), bytes * sizeof(Shadow), MADV_DONTNEED);
  allocations_.erase(found);
}

void* GlobalMemory::resolve(const void* start, std::size_t bytes) const {
  if (!covers(start)) return const_cast<void*>(start);
  const auto address = reinterpret_cast<u64>(start);
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin() || address + bytes > std::prev(after)->first + std::prev(after)->second)
    fault("a copy or fill outside an allocation");
  return bytes_at(address);
}

Device::Device()
    : race(std::getenv("PTXSIM_RACE") != nullptr),
      chaos(std::getenv("PTXSIM_CHAOS") != nullptr),
      compute_capability(static_cast<int>(setting("PTXSIM_SM", 75))),
      reported_bytes(static_cast<std::size_t>(setting("PTXSIM_GB", 8)) << 30),
      memory(race),
      random(setting("PTXSIM_CHAOS", 0)) {
  const char* folder = std::getenv("PTXSIM_PTX");
  if (!folder) fault("PTXSIM_PTX must name the folder of the *.ptx files");
  kernels = read_kernels(folder);
  if (const char* path = std::getenv("PTXSIM_LOG")) {
    log = std::fopen(path, "w");
    if (!log) fault(std::string("cannot write ") + path);
  }
  std::atexit(report);
}

void Device::note(const char* kind, const Kernel& kernel, const Instruction& instruction) {
  ++findings[std::string(kind) + ": " + kernel.name + " | " + instruction.text];
}

void Device::log_call(const char* what, std::size_t bytes) const {
  if (log) std::fprintf(log, "%s\t%zu\n", what, bytes);
}

Device& device() {
  static auto* const gpu = new Device;  // Never destroyed: static objects may free memory at exit.
  return *gpu;
}

}  // namespace ptxsim
