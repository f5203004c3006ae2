#include "core/executor.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <format>
#include <utility>

#include "driftline/error.hpp"

namespace driftline {
namespace {

thread_local bool is_hosted = false;

/// `step`, for whichever thread takes it up to know whether it works for Executor::host.
template <class Step>
auto as_guest_if(bool hosted, const Step& step) {
  struct Restore {
    bool before;
    ~Restore() { is_hosted = before; }
  };
  return [hosted, &step](std::size_t index) {
    const Restore restore{std::exchange(is_hosted, hosted)};
    return step(index);
  };
}

void run_in_turn(const Executor::Pipeline& pipeline) {
  while (pipeline.start(0)) {
    pipeline.work(0);
    pipeline.finish(0);
  }
}

void run_in_this_arena(const Executor::Pipeline& pipeline, bool hosted) {
  // Items end in order and at most `slots` are under way, so going round the slots always meets a free one.
  std::size_t started = 0;
  const auto start = [&](tbb::flow_control& control) {
    const std::size_t slot = started++ % pipeline.slots;
    if (!as_guest_if(hosted, pipeline.start)(slot)) control.stop();
    return slot;
  };
  const auto work = [&](std::size_t slot) {
    as_guest_if(hosted, pipeline.work)(slot);
    return slot;
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(pipeline.slots, tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, start) &
                                             tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, work) &
                                             tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order,
                                                                                 as_guest_if(hosted, pipeline.finish)));
}

}  // namespace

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
  const auto step = as_guest_if(is_hosted, work);
  const auto loop = [&] { tbb::parallel_for(std::size_t{0}, count, step, tbb::simple_partitioner{}); };
  // Isolated, or a thread waiting here could take up a whole job of an outer loop and leave its own standing.
  enter([&] { tbb::this_task_arena::isolate(loop); });
}

void Executor::run(const Pipeline& pipeline) const {
  if (!arena_ || pipeline.slots == 1) {
    run_in_turn(pipeline);
    return;
  }
  // Isolated, or a thread waiting here could open a second pipeline with slots of its own.
  enter([&, hosted = is_hosted] { tbb::this_task_arena::isolate([&] { run_in_this_arena(pipeline, hosted); }); });
}

void Executor::host(const Pipeline& pipeline) const {
  if (!arena_ || pipeline.slots == 1) {
    run_in_turn(pipeline);
    return;
  }
  // A thread that waits within one item must not take up another, and bury the first under it.
  const auto work = [&](std::size_t slot) { tbb::this_task_arena::isolate([&] { pipeline.work(slot); }); };
  arena_->execute([&] { run_in_this_arena({pipeline.slots, pipeline.start, work, pipeline.finish}, true); });
}

void Executor::enter(const std::function<void()>& action) const { is_hosted ? action() : arena_->execute(action); }

}  // namespace driftline
