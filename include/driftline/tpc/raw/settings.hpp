#pragma once

#include <cstdint>
#include <vector>

#include "driftline/setting.hpp"

namespace driftline::tpc::raw {

/// A triggered readout covers one drift through the TPC, and O2 refuses data after this time bin.
inline constexpr int last_triggered_time_bin = 600;

/// How pages are decoded. describe() gives each field's range, meaning and name in O2; so does docs/tpc-raw.md.
struct Settings {
  std::int64_t first_orbit = -1;
  bool triggered = false;
  bool skip_bad_pages = false;
  int orbits_per_frame = 0;
};

/// The fields of `settings`, for assign() and to_toml().
std::vector<Setting> describe(Settings& settings);

/// Throws InputError for a field out of its range.
void check(Settings settings);

}  // namespace driftline::tpc::raw
