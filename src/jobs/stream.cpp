#include "jobs/stream.hpp"

#include <exception>
#include <limits>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "core/executor.hpp"
#include "driftline/device.hpp"

namespace driftline::jobs {
namespace {

/// Keeps the error of the earliest item that has failed so far.
class FirstFailure {
 public:
  /// Leaves out the steps of that item and of later ones.
  template <class Step>
  void attempt(std::size_t item, Step step) {
    if (const std::scoped_lock lock(mutex_); item >= item_) return;
    try {
      step();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (item >= item_) return;
      item_ = item;
      error_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::size_t item_ = std::numeric_limits<std::size_t>::max();
  std::exception_ptr error_;
};

void find_with_room(const Stream& stream, std::size_t slot, std::shared_mutex& gpu) {
  try {
    const std::shared_lock beside_others(gpu);
    stream.find(slot);
  } catch (const DeviceMemoryError&) {
    const std::unique_lock alone(gpu);
    stream.find(slot);
  }
}

}  // namespace

void run(const Stream& stream) {
  FirstFailure failure;
  std::vector<std::size_t> item_in(stream.slots);
  std::size_t items = 0;
  std::shared_mutex gpu;
  std::mutex root;
  const auto lock_root = [&] { return stream.writes_root ? std::unique_lock(root) : std::unique_lock<std::mutex>(); };

  const auto read = [&](std::size_t slot) {
    bool has_item = false;
    failure.attempt(item_in[slot] = items++, [&] {
      const auto lock = lock_root();
      has_item = stream.read(slot);
    });
    return has_item;
  };
  const auto find = [&](std::size_t slot) {
    failure.attempt(item_in[slot], [&] { find_with_room(stream, slot, gpu); });
  };
  const auto write = [&](std::size_t slot) {
    failure.attempt(item_in[slot], [&] {
      const auto lock = lock_root();
      stream.write(slot);
    });
  };
  Executor(stream.threads).host({stream.slots, read, find, write});
  failure.rethrow();
}

}  // namespace driftline::jobs
