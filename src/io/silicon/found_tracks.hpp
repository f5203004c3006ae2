#pragma once

#include <vector>

#include "driftline/truth/silicon/score.hpp"
#include "io/silicon/event_source.hpp"

namespace driftline::io {

/// Any tracker's result: a table of tracks with their hit_ids, or a submission of hit_id and track_id.
NamedEventTable open_found_tracks(const TableSource& source);

/// One event's, in the order in which they first appear.
std::vector<truth::ScoredTrack> found_tracks_in(Columns& columns, const SiliconEvent& event);

}  // namespace driftline::io
