#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace driftline::silicon {

inline constexpr std::size_t max_hits_per_event = 2'000'000;

/// Borrowed columns with a value for each hit, in any order. An optional pair of columns may be empty.
struct EventView {
  std::span<const float> x;  ///< In mm.
  std::span<const float> y;
  std::span<const float> z;
  std::span<const std::uint32_t> module;  ///< Its place in Geometry::modules().
  /// Optional: the errors along the module's axes, in mm. Without them they follow from the pitch.
  std::span<const float> sigma_u;
  std::span<const float> sigma_v;
  /// Optional: how many cells the cluster spans, from its first to its last. 0 where that is not known.
  std::span<const std::uint16_t> size_u;
  std::span<const std::uint16_t> size_v;
};

/// The same columns, owned.
struct Event {
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  std::vector<std::uint32_t> module;
  std::vector<float> sigma_u;
  std::vector<float> sigma_v;
  std::vector<std::uint16_t> size_u;
  std::vector<std::uint16_t> size_v;

  [[nodiscard]] EventView view() const { return {x, y, z, module, sigma_u, sigma_v, size_u, size_v}; }
};

}  // namespace driftline::silicon
