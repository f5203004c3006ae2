#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace driftline::gpu {

/// The lengths to expect of a job's lists, in the order in which it makes them.
class Forecast {
 public:
  /// False at first, and from doubt() until the next learn().
  [[nodiscard]] bool is_trusted() const { return is_trusted_; }
  /// The length to expect, and some more. Throws DeviceMemoryError if that cannot be numbered.
  [[nodiscard]] int room_for(std::size_t list) const;
  /// Whether the room that `earlier` gave is enough, and no great waste.
  [[nodiscard]] bool is_served_by(const Forecast& earlier) const;

  void learn(std::span<const std::uint32_t> lengths);
  void doubt() { is_trusted_ = false; }

 private:
  std::vector<std::uint32_t> lengths_;
  bool is_trusted_ = false;
};

/// Throws DeviceMemoryError for one that is too long.
int as_room(std::size_t length);

}  // namespace driftline::gpu
