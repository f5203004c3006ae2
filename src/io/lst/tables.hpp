#pragma once

#include <map>
#include <span>
#include <string>

#include "driftline/io/table.hpp"
#include "driftline/lst/track_finder.hpp"
#include "driftline/truth/tracker/particles.hpp"

namespace driftline::io {

/// Consecutive events with their results.
struct TrackedEvents {
  std::size_t first_number;
  std::span<const truth::LabelledEvent> events;
  std::span<const lst::Result> results;
};

using NamedTables = std::map<std::string, Table>;

Table candidate_table(const TrackedEvents& tracked);
/// These need the results' features.
NamedTables object_tables(const TrackedEvents& tracked, std::span<const lst::Module> modules);
NamedTables feature_tables(const TrackedEvents& tracked, std::size_t most_per_event);

}  // namespace driftline::io
