#pragma once

#include <optional>

#include "driftline/io/silicon/events.hpp"
#include "driftline/io/table.hpp"
#include "driftline/silicon/track_finder.hpp"

namespace driftline::io {

/// A row for each fitted track. They are numbered from 1, and list their hits by the input's ids.
Table silicon_track_table(const SiliconEvent& event, const silicon::Result& result);
/// TrackML's submission: event_id, hit_id and track_id for every hit, with 0 for no track.
Table submission_table(const SiliconEvent& event, const silicon::Result& result);

/// These three have the columns of TrackML's files. The hits also have their errors and sizes, if those are known.
Table hit_table(const SiliconEvent& event, const std::optional<silicon::Geometry>& geometry);
Table hit_truth_table(const SiliconEvent& event);
Table particle_table(const SiliconEvent& event);

}  // namespace driftline::io
