#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/shared_threads.hpp"
#include "driftline/error.hpp"
#include "driftline/lst/track_finder.hpp"
#include "lst/rules/input.hpp"
#include "lst/setup.hpp"

namespace driftline::lst {

/// One way to run the stages. Safe to share between threads.
class Finder {
 public:
  virtual ~Finder() = default;

  /// The event's sizes are sound. Nothing if its values have a fault, which require_sound_values() can name.
  [[nodiscard]] virtual std::optional<Result> find(const EventInput& event, const Request& request,
                                                   Result reused) const = 0;
  /// The same for hits in the device's memory, whose faults it names itself.
  [[nodiscard]] virtual std::optional<Result> find_on_device(const EventView& /*event*/, After /*after*/,
                                                             const Request& /*request*/, Result&& /*reused*/) const {
    throw InputError("hits in device memory need the back end cuda, hip or cuda-on-host");
  }
  /// Calls work(index) for each of `count` events, as many at a time as pays.
  virtual void for_each_event(std::size_t count, const std::function<void(std::size_t)>& work) const = 0;
};

// Their arguments must outlive them.
std::unique_ptr<Finder> make_reference_finder(const Setup& setup, const SharedThreads& threads);
std::unique_ptr<Finder> make_cpu_finder(const Setup& setup, const SharedThreads& threads, const Execution& execution);
std::unique_ptr<Finder> make_gpu_finder(const Setup& setup, int threads, const Execution& execution);

}  // namespace driftline::lst
