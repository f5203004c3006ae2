#pragma once

#include <cstdint>
#include <format>
#include <string_view>

#include "driftline/error.hpp"
#include "driftline/lst/event.hpp"

namespace driftline::io {

/// The most rows, or items of a list, that a reader may load.
struct RowLimit {
  std::int64_t most = INT64_MAX;
  std::string_view what = "rows";

  void require(std::int64_t count) const {
    if (count > most) throw InputError(std::format("{} {} are over the limit of {}", count, what, most));
  }
};

/// In any one row of a column. Simulated hits outnumber those that were read out.
inline constexpr std::uint64_t max_list_length = 10 * lst::max_hits;

inline void require_list_length(std::uint64_t length) {
  if (length > max_list_length)
    throw InputError(std::format("it has {} values, over the limit of {}", length, max_list_length));
}

}  // namespace driftline::io
