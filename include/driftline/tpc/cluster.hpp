#pragma once

#include <cstdint>

namespace driftline::tpc {

inline constexpr int position_steps = 64;  ///< Packed units per pad or time bin.
inline constexpr int sigma_steps = 32;
inline constexpr int charge_steps = 16;  ///< The finder works in integers, this many per ADC count.

/// The bits of a cluster's flags.
namespace flag {
inline constexpr std::uint8_t split_in_pad = 1;
inline constexpr std::uint8_t split_in_time = 2;
inline constexpr std::uint8_t edge = 4;
inline constexpr std::uint8_t single = 8;  ///< One pad or one time bin wide.
}  // namespace flag

/// A cluster at O2's resolution, in fields wide enough for any pad plane and any frame.
struct Cluster {
  std::int64_t time_packed;
  std::uint32_t pad_packed;
  std::uint16_t q_max;
  std::uint16_t q_tot;
  std::uint8_t sigma_time_packed;
  std::uint8_t sigma_pad_packed;
  std::uint8_t flags;

  [[nodiscard]] double time() const { return static_cast<double>(time_packed) / position_steps; }
  [[nodiscard]] float pad() const { return static_cast<float>(pad_packed) / position_steps; }
  [[nodiscard]] float sigma_time() const { return static_cast<float>(sigma_time_packed) / sigma_steps; }
  [[nodiscard]] float sigma_pad() const { return static_cast<float>(sigma_pad_packed) / sigma_steps; }

  friend bool operator==(const Cluster&, const Cluster&) = default;
};

/// The 12 bytes of O2's ClusterNative.
struct PackedCluster {
  static constexpr int time_bits = 24;
  static constexpr std::uint32_t time_mask = (1U << time_bits) - 1;
  static constexpr int time_bins = (1 << time_bits) / position_steps;  ///< Later times wrap around.
  static constexpr int max_pads = (1 << 16) / position_steps;

  std::uint32_t time_and_flags;
  std::uint16_t pad_packed;
  std::uint8_t sigma_time_packed;
  std::uint8_t sigma_pad_packed;
  std::uint16_t q_max;
  std::uint16_t q_tot;

  [[nodiscard]] std::uint32_t time_packed() const { return time_and_flags & time_mask; }
  [[nodiscard]] std::uint8_t flags() const { return static_cast<std::uint8_t>(time_and_flags >> time_bits); }

  friend bool operator==(const PackedCluster&, const PackedCluster&) = default;
};
static_assert(sizeof(PackedCluster) == 12);

}  // namespace driftline::tpc
