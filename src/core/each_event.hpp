#pragma once

#include <cstdint>
#include <format>
#include <vector>

#include "core/progress_meter.hpp"
#include "driftline/device.hpp"
#include "driftline/error.hpp"

namespace driftline {

/// Calls find(index) for each of `count` events, which spread(count, work) shares out. Errors number them from
/// `first_number`.
template <class Spread, class Find>
void find_by_event(std::size_t count, std::size_t first_number, const Progress& progress, Spread spread, Find find) {
  std::vector<std::uint8_t> failed(count);
  ProgressMeter meter(progress, count);
  spread(count, [&](std::size_t index) {
    try {
      find(index);
    } catch (const InputError&) {
      failed[index] = 1;
    } catch (const DeviceMemoryError&) {
      failed[index] = 1;
    }
    meter.advance(1);
  });
  // Again and in order, so that the first fault is reported however the threads ran, and each has the GPU to itself.
  for (std::size_t index = 0; index < count; ++index) {
    if (failed[index] == 0) continue;
    const std::string name = std::format("event {}", first_number + index);
    try {
      naming(name, [&] { find(index); });
    } catch (const DeviceMemoryError& error) {
      throw DeviceMemoryError(name + ": " + error.what());
    }
  }
}

}  // namespace driftline
