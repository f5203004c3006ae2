#pragma once

#include <vector>

#include "driftline/jobs/tpc/job.hpp"

// The truth of one frame, from a table or from Monte Carlo labels, and scores against it.

namespace driftline::jobs {

/// truth::crossings_from_labels, on the job's pad plane and with the charges that its finder sees.
std::vector<truth::RowCrossing> truth_from_labels(const TpcJob& job, const io::DigitSource& digits);

/// From a table of crossings, or else from labelled digits.
std::vector<truth::RowCrossing> truth_in(const TpcJob& job, const io::TableSource& source);

/// In the chosen sectors.
truth::TpcScore score_against(std::vector<truth::RowCrossing> crossings, const io::TableSource& clusters,
                              const io::Selection& sectors, const Listener& listener = {});

}  // namespace driftline::jobs
