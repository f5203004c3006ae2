#include "core/executor.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <format>

#include "driftline/error.hpp"

namespace driftline {
namespace {

/// Were our tasks part of the caller's group, cancelling that would end our loops early, and in silence.
tbb::task_group_context own_group() { return {tbb::task_group_context::isolated}; }

template <class Step>
void loop_in_this_arena(std::size_t count, const Step& step, tbb::task_group_context& group) {
  // Isolated, or a thread waiting here could take up a whole job of an outer loop and leave its own standing.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, step, tbb::simple_partitioner{}, group); });
}

/// Takes up to `wanted` of the `vacant` places, for as long as it lives.
class Helpers {
 public:
  Helpers(std::atomic<std::size_t>& vacant, std::size_t wanted) : vacant_(vacant) {
    std::size_t left = vacant;
    do {
      count_ = std::min(left, wanted);
    } while (!vacant.compare_exchange_weak(left, left - count_));
  }
  ~Helpers() { vacant_ += count_; }
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::atomic<std::size_t>& vacant_;
  std::size_t count_;
};

void run_in_turn(const Executor::Pipeline& pipeline) {
  while (pipeline.start(0)) {
    pipeline.work(0);
    pipeline.finish(0);
  }
}

void run_in_this_arena(const Executor::Pipeline& pipeline, std::size_t most_items) {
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
  using tbb::filter_mode;
  tbb::task_group_context group = own_group();
  tbb::parallel_pipeline(std::min(pipeline.slots, most_items),
                         tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, start) &
                             tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, work) &
                             tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, pipeline.finish),
                         group);
}

}  // namespace

struct Executor::Limit {
  explicit Limit(int threads) : arena(threads), vacant(threads - 1) {}

  tbb::task_arena arena;            ///< Costs nothing until it is entered.
  std::atomic<std::size_t> vacant;  ///< How many more threads of a caller's wider arena may help.
};

Executor::Executor(int threads) : threads_(threads) {
  if (threads < 0) throw InputError(std::format("the number of threads cannot be {}", threads));
  if (threads == 1) return;
  const int cores = tbb::info::default_concurrency();
  threads_ = threads == 0 ? cores : std::min(threads, cores);
  if (threads_ > 1) limit_ = std::make_unique<Limit>(threads_);
}

Executor::~Executor() = default;

int Executor::threads_here() const { return limit_ ? std::min(threads_, tbb::this_task_arena::max_concurrency()) : 1; }

Executor::Venue Executor::venue() const {
  if (tbb::this_task_arena::max_concurrency() <= threads_) return Venue::whole_arena;
  return is_in_an_arena() ? Venue::part_of_arena : Venue::own_arena;
}

void Executor::for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
  if (count <= 1 || threads_here() == 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }
  tbb::task_group_context group = own_group();
  const auto loop = [&] { loop_in_this_arena(count, std::cref(work), group); };
  if (const Venue where = venue(); where != Venue::part_of_arena) {
    where == Venue::own_arena ? limit_->arena.execute(loop) : loop();
    return;
  }
  const Helpers helpers(limit_->vacant, count - 1);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&](std::size_t) {
    for (std::size_t index = next++; index < count && !group.is_group_execution_cancelled(); index = next++)
      work(index);
  };
  loop_in_this_arena(helpers.count() + 1, take_turns, group);
}

void Executor::run(const Pipeline& pipeline) const {
  if (pipeline.slots == 1 || threads_here() == 1) {
    run_in_turn(pipeline);
    return;
  }
  const Venue where = venue();
  const std::size_t most_items = where == Venue::part_of_arena ? static_cast<std::size_t>(threads_) : pipeline.slots;
  // Isolated, or a thread waiting here could open a second pipeline with slots of its own.
  const auto loop = [&] { tbb::this_task_arena::isolate([&] { run_in_this_arena(pipeline, most_items); }); };
  where == Venue::own_arena ? limit_->arena.execute(loop) : loop();
}

void Executor::host(const Pipeline& pipeline) const {
  if (!limit_ || pipeline.slots == 1) {
    run_in_turn(pipeline);
    return;
  }
  // A thread that waits within one item must not take up another, and bury the first under it.
  const auto work = [&](std::size_t slot) { tbb::this_task_arena::isolate([&] { pipeline.work(slot); }); };
  limit_->arena.execute(
      [&] { run_in_this_arena({pipeline.slots, pipeline.start, work, pipeline.finish}, pipeline.slots); });
}

bool is_in_an_arena() {
  if (tbb::this_task_arena::current_thread_index() == tbb::task_arena::not_initialized) return false;
  return tbb::this_task_arena::max_concurrency() != tbb::info::default_concurrency() ||
         tbb::task::current_context() != nullptr;
}

}  // namespace driftline
