#pragma once

#include <algorithm>
#include <chrono>
#include <string_view>
#include <vector>

#include "driftline/execution.hpp"
#include "gpu/queue.hpp"

namespace driftline::gpu {

inline void add_time(std::vector<StageTime>& times, std::string_view stage, double seconds) {
  auto entry = std::ranges::find(times, stage, &StageTime::stage);
  if (entry == times.end()) entry = times.insert(entry, {std::string(stage), 0});
  entry->seconds += seconds;
}

/// Books the time since its last use to a stage. That takes a wait, so it does nothing unless it is enabled.
class StageTimer {
 public:
  StageTimer(Queue& queue, bool enabled) : queue_(queue), enabled_(enabled) {}

  void book(std::string_view stage) {
    if (!enabled_) return;
    queue_.wait();
    const auto now = std::chrono::steady_clock::now();
    add_time(times, stage, std::chrono::duration<double>(now - last_).count());
    last_ = now;
  }

  std::vector<StageTime> times;

 private:
  Queue& queue_;
  bool enabled_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace driftline::gpu
