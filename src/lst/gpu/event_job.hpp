#pragma once

// One attempt at an event. Once the lengths of its lists can be forecast, all its launches are recorded as a graph,
// which the queue keeps for as long as events fit it.

#include <vector>

#include "gpu/pass.hpp"
#include "lst/gpu/input.hpp"
#include "lst/gpu/tables.hpp"

namespace driftline::lst::on_gpu {

/// What the events so far let one expect of the next.
struct Expectations {
  gpu::Forecast input;
  gpu::Forecast lists;
  Vector3<float> beam_spot{};  ///< The last. Kernels have it as an argument, so a graph serves only one.
};

bool same_place(const Vector3<float>& a, const Vector3<float>& b);

struct Attempt {
  gpu::Outcome outcome;
  EventColumns event;  ///< Its exported columns are in the host's memory, until the queue's job ends.
  EventView input;     ///< So is as much of this as result_of() reads.
  std::vector<StageTime> stage_times;
};

struct EventJob {
  const Tables& tables;
  const GivenEvent& given;
  const Request& request;

  /// Launch by launch. Without a trusted forecast it waits for each list's length.
  Attempt launch(gpu::Queue& queue, Expectations& expected) const;
  /// The forecast must be trusted.
  Attempt replay(gpu::Queue& queue, Expectations& expected) const;
};

}  // namespace driftline::lst::on_gpu
