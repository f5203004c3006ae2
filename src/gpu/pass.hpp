#pragma once

// Lists whose lengths only the device knows. Waiting to learn each one would leave the GPU idle, so a list gets the
// room that it needed in earlier jobs, and some more. A job that outgrows it stops, and is repeated with a wait for
// each length. Nothing is ever cut short.

#include <optional>
#include <utility>

#include "gpu/atomics.hpp"
#include "gpu/forecast.hpp"
#include "gpu/team.hpp"

namespace driftline::gpu {

struct Count {
  int bound;
  const std::uint32_t* exact = nullptr;  ///< On the device. Without it the bound is exact.

  [[nodiscard]] DRIFTLINE_RULE int get() const { return exact == nullptr ? bound : static_cast<int>(*exact); }
};

inline int blocks_for(const Count& count, int per_block) {
  return count.bound > 0 ? (count.bound - 1) / per_block + 1 : 0;
}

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

/// How a pass has ended, in the host's memory.
struct Report {
  const Status* status;
  int lists;

  /// Brings the forecast up to date. After `outgrown` that is not trusted.
  Outcome teach(Forecast& forecast) const;
};

template <class Kernel>
struct WhileRunning {
  Kernel kernel;
  Count count;
  Span<const Status> status;

  DRIFTLINE_RULE void operator()(int index) const {
    if (status[0].outcome == Outcome::complete && index < count.get()) kernel(index);
  }
};

/// A few objects to a block, whatever the width of its warps. The kernel must not stop the pass.
template <class Kernel>
struct WarpsWhileRunning {
  static constexpr int objects = 4;
  static constexpr int threads = 128;
  static constexpr int resident_blocks = 1;
  struct Shared {
    Kernel::Shared of[objects];
  };

  Kernel kernel;
  Count count;
  Span<const Status> status;

  DRIFTLINE_RULE void operator()(const Block<threads>& block, Shared& shared) const {
    const int first = block.index * objects;
    if (status[0].outcome != Outcome::complete || first >= count.get()) return;
    WholeWarp::for_each(block, minimum(int{objects}, count.get() - first),
                        [&](int own) { kernel(first + own, shared.of[own]); });
  }
};

template <class Kernel>
struct WithoutSharedMemory {
  struct Shared {};

  Kernel kernel;

  DRIFTLINE_RULE void operator()(int index, Shared& /*shared*/) const { kernel(index); }
};

/// One attempt at a job.
class Pass {
 public:
  Pass(Queue& on, Forecast& forecast) : queue(on), status(on.zeros<Status>(1)), forecast_(forecast) {}

  template <class Kernel>
  void for_each(const Count& count, const Kernel& kernel) const {
    gpu::for_each(queue, count.bound, WhileRunning<Kernel>{kernel, count, status});
  }
  /// Gives each index a whole warp. A kernel that names a type `Shared` gets one of its own as a second argument.
  template <class Kernel>
  void for_each_by_warp(const Count& count, const Kernel& kernel) const {
    if constexpr (requires { typename Kernel::Shared; }) {
      using Warps = WarpsWhileRunning<Kernel>;
      for_each_block(queue, blocks_for(count, Warps::objects), Warps{kernel, count, status});
    } else {
      for_each_by_warp(count, WithoutSharedMemory<Kernel>{kernel});
    }
  }
  template <class AnyTeam, class Kernel>
  void for_each_by(const Count& count, const Kernel& kernel) const {
    if constexpr (std::is_same_v<AnyTeam, WholeWarp>) {
      for_each_by_warp(count, kernel);
    } else {
      for_each(count, kernel);
    }
  }
  template <class T>
  [[nodiscard]] List<T> list(const Count& count) const {
    return {queue.allocate<T>(count.bound), count};
  }

  /// What room_for() will give next, if that is known.
  [[nodiscard]] std::optional<int> forecast_room() const;
  /// `scanned` ends with the list's length.
  Room room_for(Span<const std::uint32_t> scanned);
  /// It may be read after the next wait.
  [[nodiscard]] Report request_report() const;
  /// Waits for the report, and teaches the forecast.
  Outcome finish();

  Queue& queue;
  Span<Status> status;

 private:
  Forecast& forecast_;
  int lists_ = 0;
};

}  // namespace driftline::gpu
