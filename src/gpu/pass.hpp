#pragma once

// Lists whose lengths only the device knows. Waiting to learn each one would leave the GPU idle, so a list gets the
// room that it needed in earlier jobs, and some more. A job that outgrows it stops, and is repeated with a wait for
// each length. Nothing is ever cut short.

#include <utility>
#include <vector>

#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"

namespace driftline::gpu {

struct Count {
  int bound;
  const std::uint32_t* exact = nullptr;  ///< On the device. Without it the bound is exact.

  [[nodiscard]] DRIFTLINE_RULE int get() const { return exact == nullptr ? bound : static_cast<int>(*exact); }
};

template <class T>
struct List {
  Span<T> items;
  Count count;

  DRIFTLINE_RULE T& operator[](std::int64_t index) const { return items[index]; }
};

enum class Outcome : std::uint32_t { complete, outgrown, refused };  // NOLINT(performance-enum-size)

struct Status {
  static constexpr int most_lists = 64;

  Outcome outcome;
  std::uint32_t lengths[most_lists];

  /// The kernels that come after do nothing.
  DRIFTLINE_RULE void stop(Outcome why) { post(outcome, why); }
};

/// For one list, which a scan has counted.
struct Room {
  Count count;
  int number;
  Span<Status> status;

  /// Every thread that fills the list asks this first.
  [[nodiscard]] DRIFTLINE_RULE bool suffices(int thread) const {
    if (thread == 0) status[0].lengths[number] = *count.exact;
    const bool fits = std::cmp_less_equal(*count.exact, count.bound);
    if (!fits) status[0].stop(Outcome::outgrown);
    return fits;
  }
};

/// The lengths to expect, in the order in which a job makes its lists. Empty if there are none yet.
using Forecast = std::vector<std::uint32_t>;

template <class Kernel>
struct WhileRunning {
  Kernel kernel;
  Count count;
  Span<const Status> status;

  DRIFTLINE_RULE void operator()(int index) const {
    if (status[0].outcome == Outcome::complete && index < count.get()) kernel(index);
  }
};

/// One attempt at a job.
class Pass {
 public:
  Pass(Queue& on, Forecast& forecast) : queue(on), status(on.zeros<Status>(1)), forecast_(forecast) {}

  template <class Kernel>
  void for_each(const Count& count, const Kernel& kernel) const {
    gpu::for_each(queue, count.bound, WhileRunning<Kernel>{kernel, count, status});
  }
  template <class T>
  [[nodiscard]] List<T> list(const Count& count) const {
    return {queue.allocate<T>(count.bound), count};
  }

  /// `scanned` ends with the list's length.
  Room room_for(Span<const std::uint32_t> scanned);
  /// Waits, and brings the forecast up to date. After `outgrown` it is empty.
  Outcome finish();

  Queue& queue;
  Span<Status> status;

 private:
  Forecast& forecast_;
  int lists_ = 0;
};

}  // namespace driftline::gpu
