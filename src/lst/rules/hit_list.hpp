#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/scalar_lane.hpp"

namespace driftline::lst {

/// The distinct hits of one object, as small numbers.
struct HitList {
  std::array<std::int32_t, 14> numbers{};
  int size = 0;

  DRIFTLINE_RULE void add(std::int32_t hit) { numbers[size++] = hit; }
  [[nodiscard]] DRIFTLINE_RULE std::span<const std::int32_t> hits() const {
    return {numbers.data(), static_cast<std::size_t>(size)};
  }
  [[nodiscard]] DRIFTLINE_RULE int shared_with(const HitList& other) const {
    int shared = 0;
    for (const std::int32_t hit : hits()) {
      for (const std::int32_t theirs : other.hits()) shared += hit == theirs ? 1 : 0;
    }
    return shared;
  }
};

}  // namespace driftline::lst
