#include "core/executor.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <format>

#include "driftline/error.hpp"

namespace driftline {

struct Executor::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Executor::Executor(int threads) : threads_(threads) {
  if (threads < 0) throw InputError(std::format("the number of threads cannot be {}", threads));
  if (threads == 1) return;
  const int cores = tbb::info::default_concurrency();
  threads_ = threads == 0 ? cores : std::min(threads, cores);
  if (threads_ > 1) arena_ = std::make_unique<Arena>(threads_);
}

Executor::~Executor() = default;

void Executor::for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
  if (!arena_ || count == 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }
  arena_->execute([&] {
    // Isolated, or a thread waiting here could take up a whole job of an outer loop and leave its own standing.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner{}); });
  });
}

void Executor::run(const Pipeline& pipeline) const {
  if (!arena_ || pipeline.slots == 1) {
    while (pipeline.start(0)) {
      pipeline.work(0);
      pipeline.finish(0);
    }
    return;
  }
  // Items end in order and at most `slots` are under way, so going round the slots always meets a free one.
  std::size_t started = 0;
  const auto start = [&](tbb::flow_control& control) {
    const std::size_t slot = started++ % pipeline.slots;
    if (!pipeline.start(slot)) control.stop();
    return slot;
  };
  const auto work = [&](std::size_t slot) {
    pipeline.work(slot);
    return slot;
  };
  arena_->execute([&] {
    // Isolated, or a thread waiting here could open a second pipeline with slots of its own.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_pipeline(
          pipeline.slots, tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, start) &
                              tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, work) &
                              tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, pipeline.finish));
    });
  });
}

}  // namespace driftline
