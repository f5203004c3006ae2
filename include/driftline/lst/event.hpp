#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driftline/lst/geometry.hpp"

namespace driftline::lst {

inline constexpr std::size_t max_hits = 5'000'000;
inline constexpr int max_hits_per_sensor = 20'000;
inline constexpr std::size_t max_pixel_hits = 50'000'000;
inline constexpr std::size_t max_seeds = 10'000'000;

struct SeedHit {
  std::int32_t index;
  bool is_outer;  ///< It indexes the outer hits instead of the pixel hits.

  friend bool operator==(const SeedHit&, const SeedHit&) = default;
};

/// A track from the inner tracker, which may reach into the outer one. Momenta are in GeV.
struct Seed {
  std::uint32_t iteration;  ///< CMS's algorithm number; see Settings::seed_iterations.
  int charge;
  Vector3<float> momentum;  ///< At the closest approach to the beam line. dxy and dz count from the beam spot.
  float dxy;
  float dz;
  float pt_error;
  float eta_error;
  Vector3<float> last_position;
  Vector3<float> last_momentum;
  int hit_count;                ///< At most 4: a longer seed gives its first four.
  std::array<SeedHit, 4> hits;  ///< From the inside out.
  SeedHit last_hit{-1, false};  ///< Of a longer seed.
};

/// Borrowed columns. Hits and seeds may come in any order.
struct EventView {
  std::span<const std::uint32_t> sensor;  ///< Each outer hit's Sensor::id.
  std::span<const float> x;
  std::span<const float> y;
  std::span<const float> z;
  std::span<const Seed> seeds;

  // These may be left out.
  std::span<const std::uint16_t> cluster_size;  ///< Of each outer hit, in cells.
  std::span<const float> pixel_x;               ///< Of the hits that the seeds name.
  std::span<const float> pixel_y;
  std::span<const float> pixel_z;
  Vector3<float> beam_spot{};
};

struct EventId {
  std::uint32_t run = 0;
  std::uint32_t lumi = 0;
  std::uint64_t event = 0;
};

/// Columns that own their memory.
struct Event {
  EventId id;
  std::vector<std::uint32_t> sensor;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  std::vector<Seed> seeds;
  std::vector<std::uint16_t> cluster_size;
  std::vector<float> pixel_x;
  std::vector<float> pixel_y;
  std::vector<float> pixel_z;
  Vector3<float> beam_spot{};

  [[nodiscard]] EventView view() const {
    return {sensor, x, y, z, seeds, cluster_size, pixel_x, pixel_y, pixel_z, beam_spot};
  }
};

}  // namespace driftline::lst
