#pragma once

// O2's own arrays of digits and clusters, as a ClusterFinder takes them without a copy.

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "driftline/tpc/cluster.hpp"

namespace driftline::tpc {

/// The 12 bytes of o2::tpc::Digit. The attribute lets it be read where one of those lies.
struct [[gnu::may_alias]] O2Digit {
  static constexpr int crus_per_sector = 10;

  std::int32_t time;
  float charge;
  std::uint16_t cru;  ///< Any of its sector's.
  std::uint8_t row;   ///< Counted through the whole sector.
  std::uint8_t pad;

  [[nodiscard]] int sector() const { return cru / crus_per_sector; }
};
static_assert(sizeof(O2Digit) == 12);

/// Each sector's digits, from sector 0 on. Any may be empty.
using O2Sectors = std::span<const std::span<const O2Digit>>;

/// Digit is o2::tpc::Digit, or any type with its layout.
template <class Digit>
std::span<const O2Digit> as_o2_digits(const Digit* digits, std::size_t count) {
  static_assert(sizeof(Digit) == sizeof(O2Digit) && alignof(Digit) == alignof(O2Digit) &&
                std::is_trivially_copyable_v<Digit>);
  return {reinterpret_cast<const O2Digit*>(digits), count};
}

/// For ClusterFinder::write_flat(), which writes it as bytes. Native is o2::tpc::ClusterNative, or any type with its
/// layout.
template <class Native>
std::span<PackedCluster> as_packed_clusters(Native* clusters, std::size_t count) {
  static_assert(sizeof(Native) == sizeof(PackedCluster) && alignof(Native) == alignof(PackedCluster) &&
                std::is_trivially_copyable_v<Native>);
  return {reinterpret_cast<PackedCluster*>(clusters), count};
}

}  // namespace driftline::tpc
