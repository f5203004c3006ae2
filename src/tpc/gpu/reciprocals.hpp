#pragma once

#include <cstdint>

#include "tpc/rules/charge.hpp"

namespace driftline::tpc::on_gpu {

/// divide_among() by a multiplication, since a GPU has no instruction that divides integers.
struct Reciprocals {
  static constexpr int count = 9;
  /// A factor is too large by less than one, so a product by less than an eighth of 2^shift.
  static constexpr int shift = charge_bits + 3;

  std::uint32_t factors[count];

  DRIFTLINE_RULE void prepare(int parts) { factors[parts] = ((1U << shift) - 1) / maximum(parts, 1) + 1; }
  [[nodiscard]] DRIFTLINE_RULE int divide(int charge, int parts) const {
    return static_cast<int>(charge * factors[parts] >> shift);
  }
};

}  // namespace driftline::tpc::on_gpu
