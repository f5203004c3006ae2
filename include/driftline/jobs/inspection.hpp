#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "driftline/io/lst/events.hpp"
#include "driftline/io/table.hpp"

// Inputs and scores as plain tables, for pictures and comparisons.

namespace driftline::jobs {

struct ColumnRequest {
  enum class Kind : std::uint8_t { int32, float32, float64, text, list };
  std::string name;
  Kind kind;
  bool required;
};

/// Those of the columns that the source has, under the requested names and types, whatever its format.
/// An error calls a row `item`.
io::Table load_columns(const io::TableSource& source, std::span<const ColumnRequest> requests, std::string_view item);

/// What score_clusters counts, by name:
/// - crossings: sector, row, pad, time, wanted, found, and the pad_residual and time_residual of those found;
/// - clusters: sector, row, pad, time and fake.
std::map<std::string, io::Table> cluster_outcomes(const io::TableSource& truth, const io::TableSource& clusters);

/// What score_candidates counts, by name, with the fields of truth::ParticleOutcome and truth::CandidateOutcome:
/// - particles, those in acceptance: pt, eta, radius, wanted, hard, prompt, central and found;
/// - candidates: type, pt, eta, in_acceptance, counted, fake, duplicate, and the radius of the best match's vertex.
std::map<std::string, io::Table> candidate_outcomes(const io::TableSource& events, const io::TableSource& candidates);
std::map<std::string, io::Table> outcomes_in_chosen_events(const io::EventInput& events,
                                                           const io::TableSource& candidates);

/// One event, by name:
/// - event: its one row of a trackingNtuple, without truth;
/// - hits: x, y and z;
/// - seeds: the closest approach to the beam line as x, y and z, and the last hit as last_x, last_y and last_z.
std::map<std::string, io::Table> event_positions(const io::TableSource& events, std::int64_t number);
/// The same for the first that is chosen.
std::map<std::string, io::Table> chosen_event_positions(const io::EventInput& events);

}  // namespace driftline::jobs
