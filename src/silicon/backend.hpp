#pragma once

#include <memory>

#include "core/shared_threads.hpp"
#include "silicon/setup.hpp"

namespace driftline::silicon {

/// One way to run the stages. Safe to share between threads.
class Finder {
 public:
  virtual ~Finder() = default;

  /// The event's sizes are sound. False if its values have a fault, which require_sound_values() can name.
  [[nodiscard]] virtual bool find(const EventView& event, const Request& request, Result& result) const = 0;
};

// Their arguments must outlive them.
std::unique_ptr<Finder> make_reference_finder(const Setup& setup);
std::unique_ptr<Finder> make_cpu_finder(const Setup& setup, const SharedThreads& threads, const Execution& execution);

}  // namespace driftline::silicon
