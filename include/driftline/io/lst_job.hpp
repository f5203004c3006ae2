#pragma once

// The path and the names of release 0.1.0.
#include "driftline/jobs/lst/job.hpp"
#include "driftline/sim/lst_explanation.hpp"

namespace driftline::io {

using jobs::connection_table;
using jobs::explain_events;
using jobs::LstOptions;
using jobs::make_track_finder;
using jobs::score_candidates;
using jobs::track_events;
using jobs::TrackTables;
using jobs::training_tables;

}  // namespace driftline::io
