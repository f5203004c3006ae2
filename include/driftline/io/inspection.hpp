#pragma once

// The path and the names of release 0.1.0.
#include "driftline/jobs/inspection.hpp"

namespace driftline::io {

using jobs::candidate_outcomes;
using jobs::cluster_outcomes;
using jobs::ColumnRequest;
using jobs::event_positions;
using jobs::load_columns;

}  // namespace driftline::io
