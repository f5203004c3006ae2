#include <string>

#include "gpu/runtime_stream.hpp"

namespace driftline {
namespace gpu {
namespace {

using vendor::Place;

class RuntimeDriver final : public Driver {
 public:
  explicit RuntimeDriver(int device) : device_(device) {
    check(vendor::get_warp_width(&warp_width_, device), "asking for the width of a warp");
  }

  [[nodiscard]] void* allocate(Memory memory, std::size_t bytes) const override {
    const CurrentDevice current(*this);
    void* start = nullptr;
    const vendor::Status status =
        memory == Memory::device ? DRIFTLINE_RUNTIME(Malloc)(&start, bytes) : vendor::allocate_pinned(&start, bytes);
    if (status == DRIFTLINE_RUNTIME(ErrorMemoryAllocation)) {
      forget_error();
      return nullptr;
    }
    check(status, "allocating");
    return start;
  }
  void release(Memory memory, void* start) const noexcept override {
    only_warn([&] {
      const CurrentDevice current(*this);
      check(memory == Memory::device ? DRIFTLINE_RUNTIME(Free)(start) : vendor::release_pinned(start),
            "freeing memory");
    });
  }
  [[nodiscard]] std::size_t free_bytes() const override {
    const CurrentDevice current(*this);
    std::size_t free = 0;
    std::size_t total = 0;
    check(DRIFTLINE_RUNTIME(MemGetInfo)(&free, &total), "asking for the free memory");
    return free;
  }
  [[nodiscard]] bool is_pinned(const void* start) const override { return place_of(start).kind == Place::Kind::pinned; }
  [[nodiscard]] bool is_on_device(const void* start) const override {
    const Place::Kind kind = place_of(start).kind;
    return kind == Place::Kind::device || kind == Place::Kind::managed;
  }
  [[nodiscard]] std::unique_ptr<Stream> open_stream() const override {
    return std::make_unique<RuntimeStream>(*this, warp_width_);
  }

 private:
  [[nodiscard]] int make_current() const override {
    int former = 0;
    check(DRIFTLINE_RUNTIME(GetDevice)(&former), "asking for the current GPU");
    if (former != device_) check(DRIFTLINE_RUNTIME(SetDevice)(device_), "choosing the GPU");
    return former;
  }
  void restore(int former) const noexcept override {
    if (former != device_) only_warn([&] { check(DRIFTLINE_RUNTIME(SetDevice)(former), "restoring the current GPU"); });
  }

  void require_byte(const std::byte* byte, std::string_view name) const override {
    const Place place = place_of(byte);
    const bool is_on_a_gpu = place.kind == Place::Kind::device;
    if (place.kind == Place::Kind::managed || (is_on_a_gpu && place.device == device_)) return;
    throw InputError(std::string(name) + " must lie wholly in the memory of GPU " + std::to_string(device_) +
                     " or in managed memory, and lies " +
                     (is_on_a_gpu ? "on GPU " + std::to_string(place.device) : "outside any GPU's"));
  }

  [[nodiscard]] Place place_of(const void* address) const {
    const CurrentDevice current(*this);
    Place place;
    check(vendor::get_place(&place, address), "asking where memory lies");
    return place;
  }

  int device_;
  int warp_width_ = 0;
};

}  // namespace

void check_launch() { check(DRIFTLINE_RUNTIME(GetLastError)(), "launching a kernel"); }

std::string_view built_backend() { return vendor::backend; }

std::shared_ptr<const Driver> runtime_driver(int device) {
  int count = 0;
  if (const vendor::Status status = DRIFTLINE_RUNTIME(GetDeviceCount)(&count); status != success) {
    forget_error();
    throw InputError(std::string("the back end ") + vendor::backend + " needs an " + vendor::maker +
                     " GPU and a driver for " + vendor::runtime + " " + std::to_string(vendor::runtime_version) +
                     ", and found none (" + DRIFTLINE_RUNTIME(GetErrorString)(status) +
                     "); the back end cpu gives the same results");
  }
  if (device < 0 || device >= count)
    throw InputError("there is no GPU " + std::to_string(device) + "; this machine has " + std::to_string(count));
  return std::make_shared<RuntimeDriver>(device);
}

}  // namespace gpu

std::vector<std::string> gpu_names() {
  int count = 0;
  if (DRIFTLINE_RUNTIME(GetDeviceCount)(&count) != gpu::success) {
    gpu::forget_error();
    return {};
  }
  std::vector<std::string> names;
  for (int device = 0; device < count; ++device) {
    gpu::vendor::Properties properties{};
    gpu::check(DRIFTLINE_RUNTIME(GetDeviceProperties)(&properties, device), "asking for a GPU's name");
    names.emplace_back(properties.name);
  }
  return names;
}

}  // namespace driftline
