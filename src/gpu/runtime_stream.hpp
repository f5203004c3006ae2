#pragma once

#include <stdexcept>

#include "driftline/error.hpp"
#include "gpu/driver.hpp"
#include "gpu/runtime_errors.hpp"
#include "gpu/runtime_graph.hpp"

namespace driftline::gpu {

/// A stream of the vendor's runtime. Its driver outlives it.
class RuntimeStream final : public Stream {
 public:
  RuntimeStream(const Driver& driver, int warp_width) : driver_(driver), warp_width_(warp_width) {
    const CurrentDevice current(driver_);
    check(DRIFTLINE_RUNTIME(StreamCreateWithFlags)(&stream_, DRIFTLINE_RUNTIME(StreamNonBlocking)), "opening a stream");
  }
  ~RuntimeStream() override {
    only_warn([&] {
      const CurrentDevice current(driver_);
      only_warn([&] { wait(); });
      if (marker_ != nullptr) check(DRIFTLINE_RUNTIME(EventDestroy)(marker_), "freeing an event");
      check(DRIFTLINE_RUNTIME(StreamDestroy)(stream_), "closing a stream");
    });
  }
  RuntimeStream(const RuntimeStream&) = delete;
  RuntimeStream& operator=(const RuntimeStream&) = delete;

  [[nodiscard]] void* handle() const override { return stream_; }
  [[nodiscard]] int warp_width() const override { return warp_width_; }
  void copy(void* to, const void* from, std::size_t bytes) override {
    check(DRIFTLINE_RUNTIME(MemcpyAsync)(to, from, bytes, DRIFTLINE_RUNTIME(MemcpyDefault), stream_), "copying");
  }
  void fill(void* to, int byte, std::size_t bytes) override {
    check(DRIFTLINE_RUNTIME(MemsetAsync)(to, byte, bytes, stream_), "filling memory");
  }
  void wait() override { check(DRIFTLINE_RUNTIME(StreamSynchronize)(stream_), "running kernels"); }

  void start(const After& after) override {
    if (after.kind() == After::Kind::nothing) return;
    const Event event = after.kind() == After::Kind::event
                            ? static_cast<Event>(after.handle())
                            : mark_end_of(static_cast<vendor::StreamHandle>(after.handle()));
    if (event == nullptr) throw InputError("the event to wait for is null");
    check(DRIFTLINE_RUNTIME(StreamWaitEvent)(stream_, event, 0), "waiting for the caller's work");
  }

  [[nodiscard]] std::unique_ptr<Graph> record(const std::function<void()>& give_work) override {
    return std::make_unique<RuntimeGraph>(driver_, stream_, give_work);
  }
  void play(std::function<void()> /*kernel*/) override {
    throw std::logic_error("a kernel was not compiled for the GPU");
  }

  std::size_t scan(std::span<std::byte> scratch, std::uint32_t* values, int count) override {
    std::size_t bytes = scratch.size();
    check(vendor::scan(scratch.data(), bytes, values, count, stream_), "scanning");
    return bytes;
  }
  std::size_t sort(std::span<std::byte> scratch, const SortTask& task) override {
    std::size_t bytes = scratch.size();
    check(vendor::sort(scratch.data(), bytes, task, stream_), "sorting");
    return bytes;
  }

 private:
  using Event = DRIFTLINE_RUNTIME(Event_t);

  Event mark_end_of(vendor::StreamHandle other) {
    if (marker_ == nullptr)
      check(DRIFTLINE_RUNTIME(EventCreateWithFlags)(&marker_, DRIFTLINE_RUNTIME(EventDisableTiming)),
            "making an event");
    const vendor::Status status = DRIFTLINE_RUNTIME(EventRecord)(marker_, other);
    if (status == DRIFTLINE_RUNTIME(ErrorInvalidResourceHandle)) {
      forget_error();
      throw InputError("the stream to wait for is not one of the finder's GPU; record an event on it, and give that");
    }
    check(status, "marking the caller's stream");
    return marker_;
  }

  const Driver& driver_;
  int warp_width_;
  vendor::StreamHandle stream_ = nullptr;
  Event marker_ = nullptr;
};

}  // namespace driftline::gpu
