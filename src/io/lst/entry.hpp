#pragma once

#include "driftline/truth/tracker/particles.hpp"
#include "io/table/entry_cursor.hpp"

namespace driftline::io {

/// Asks for the same branches whatever the entry holds. Throws InputError if they contradict each other.
/// `usual_id` stands in for the branches run, lumi and event.
truth::LabelledEvent event_at(EntryCursor& entry, bool with_truth, const lst::EventId& usual_id = {});

}  // namespace driftline::io
