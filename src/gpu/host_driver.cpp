#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>
#include <stdexcept>

#include "driftline/error.hpp"
#include "gpu/arena.hpp"
#include "gpu/driver.hpp"
#include "gpu/warp.hpp"

namespace driftline::gpu {
namespace {

class HostGraph final : public Graph {
 public:
  void launch() const override {
    for (const auto& step : steps) step();
  }

  std::vector<std::function<void()>> steps;
};

class HostStream final : public Stream {
 public:
  [[nodiscard]] void* handle() const override { return nullptr; }
  [[nodiscard]] int warp_width() const override { return host_warp_width; }
  void copy(void* to, const void* from, std::size_t bytes) override {
    play([=] { std::memcpy(to, from, bytes); });
  }
  void fill(void* to, int byte, std::size_t bytes) override {
    play([=] { std::memset(to, byte, bytes); });
  }
  void wait() override {
    if (recording_ != nullptr) throw std::logic_error("a stream cannot be waited for while it records");
  }
  void start(const After& after) override {
    if (after.kind() == After::Kind::event || after.handle() != nullptr)
      throw InputError("the back end cuda-on-host cannot wait for a GPU's stream or event");
  }

  [[nodiscard]] std::unique_ptr<Graph> record(const std::function<void()>& give_work) override {
    recording_ = std::make_unique<HostGraph>();
    give_work();
    return std::move(recording_);
  }
  void play(std::function<void()> kernel) override {
    if (recording_ == nullptr) {
      kernel();
    } else {
      recording_->steps.push_back(std::move(kernel));
    }
  }

  std::size_t scan(std::span<std::byte> scratch, std::uint32_t* values, int count) override {
    if (!scratch.empty()) play([=] { std::exclusive_scan(values, values + count, values, 0U, SaturatingSum{}); });
    return 1;
  }

  std::size_t sort(std::span<std::byte> scratch, const SortTask& task) override {
    if (!scratch.empty()) play([=] { sort_now(task); });
    return 1;
  }

 private:
  static void sort_now(const SortTask& task) {
    std::vector<std::pair<std::uint64_t, int>> order(task.count);
    for (int place = 0; place < task.count; ++place) order[place] = {task.keys[place] << (64 - task.bits), place};
    std::ranges::sort(order);
    for (int place = 0; place < task.count; ++place) {
      task.sorted_keys[place] = task.keys[order[place].second];
      task.sorted_values[place] = task.values[order[place].second];
    }
  }

  std::unique_ptr<HostGraph> recording_;
};

class HostDriver final : public Driver {
 public:
  [[nodiscard]] void* allocate(Memory /*memory*/, std::size_t bytes) const override {
    return operator new(bytes, std::align_val_t{Arena::alignment}, std::nothrow);
  }
  void release(Memory /*memory*/, void* start) const noexcept override {
    operator delete(start, std::align_val_t{Arena::alignment});
  }
  /// It stands in for a small card.
  [[nodiscard]] std::size_t free_bytes() const override { return std::size_t{8} << 30; }
  [[nodiscard]] bool is_pinned(const void* /*start*/) const override { return false; }
  [[nodiscard]] bool is_on_device(const void* /*start*/) const override { return true; }
  [[nodiscard]] std::unique_ptr<Stream> open_stream() const override { return std::make_unique<HostStream>(); }

 private:
  [[nodiscard]] int make_current() const override { return 0; }
  void restore(int /*former*/) const noexcept override {}
  void require_byte(const std::byte* /*byte*/, std::string_view /*name*/) const override {}
};

}  // namespace

std::shared_ptr<const Driver> host_driver() { return std::make_shared<HostDriver>(); }

}  // namespace driftline::gpu
