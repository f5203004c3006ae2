#pragma once

#include <optional>
#include <vector>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/raw/channel_map.hpp"
#include "driftline/tpc/raw/index.hpp"

// Pages to a list of digits. `map` may be null unless the pages are link-based.

namespace driftline::tpc::raw {

struct Decoded {
  Digits digits;  ///< By sector, time, row and pad.
  std::optional<Format> format;
  std::vector<Trigger> triggers;
  Report report;
};

/// `file` holds the pages of one time frame. Throws InputError, which for a faulty page is a PageError.
Decoded decode(Bytes file, const ChannelMap* map = nullptr, const Settings& settings = {});

/// Appends one sector's digits by time, row and pad, or else throws and appends none.
void decode_sector(const PageIndex& index, int sector, const PageLoader& bytes_of, const ChannelMap* map,
                   Digits& digits);

/// The time of a sector's latest digit, or -1. It reads only the last few pages of each endpoint.
std::int32_t latest_time_in(const PageIndex& index, int sector, const PageLoader& bytes_of);

}  // namespace driftline::tpc::raw
