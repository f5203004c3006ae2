#pragma once

// An event on its way to the device. It is copied into columns with room to spare, whose lengths only the device knows,
// so that the same launches serve the next event too.

#include <array>

#include "gpu/forecast.hpp"
#include "gpu/queue.hpp"
#include "lst/rules/event_columns.hpp"

namespace driftline::lst::on_gpu {

/// The caller's columns. Those that `device` holds are read there, and without it all are the host's.
struct GivenEvent {
  EventView view;
  const gpu::Driver* device = nullptr;

  template <class T>
  [[nodiscard]] bool is_on_device(std::span<T> values) const {
    return device != nullptr && !values.empty() && device->is_on_device(values.data());
  }

  /// Throws InputError unless the outer hits are the device's, and no other column is another device's.
  void require_sound_places() const;
  /// The event with its seeds and pixel hits in the host's memory after the next wait, and if need be its outer hits.
  [[nodiscard]] EventView request_on_host(gpu::Queue& queue, bool with_outer_hits) const;
};

class InputRoom {
 public:
  using Lengths = std::array<std::uint32_t, 9>;

  /// Of the columns that the stages read.
  static Lengths lengths_of(const DetectorView& detector, const EventView& view);

  /// For this event alone, unless there is a forecast of such lengths.
  InputRoom(gpu::Queue& queue, const DetectorView& detector, const EventView& view, const gpu::Forecast* lengths);

  /// With the input alone.
  [[nodiscard]] const EventColumns& columns() const { return columns_; }
  void fill(gpu::Queue& queue, const GivenEvent& given) const;

 private:
  EventColumns columns_;
  gpu::Span<std::uint32_t> lengths_;
};

}  // namespace driftline::lst::on_gpu
